// The arc tangent, from basic arithmetic: maths libraries differ in their last bit.
#pragma once

#include <numbers>

#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// As std::atan2, to within 3 ulps; but 0 at the origin, and π whatever the sign of a y of 0.
OUT_OF_LINE double arc_tangent(double y, double x) {
    constexpr double pi = std::numbers::pi;
    const bool is_steep = magnitude(y) > magnitude(x);
    const double rise = magnitude(is_steep ? x : y), run = magnitude(is_steep ? y : x);
    if (run == 0) return 0;

    // Gregory's series, about 0° or 45°, whichever is nearer. Its argument is then at most tan 22.5°.
    const bool is_near_diagonal = rise > (std::numbers::sqrt2 - 1) * run;
    const double z = is_near_diagonal ? (rise - run) / (rise + run) : rise / run;
    double series = 0;
    UNROLLED for (int power = 41; power > 0; power -= 2) series = neg_mul_add(series, z * z, 1.0 / power);
    double angle = mul_add(series, z, is_near_diagonal ? pi / 4 : 0.0);

    if (is_steep) angle = pi / 2 - angle;
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

}  // namespace pendula::inline PENDULA_TARGET
