// The arc tangent, from basic arithmetic: maths libraries differ in their last bit.
#pragma once

#include <numbers>

#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// As std::atan2, to within 3 ulps; but 0 at the origin, and π whatever the sign of a y of 0. A float needs the series
// only up to the power 17.
template <class Number>
HOST_DEVICE Number arc_tangent_to(int highest_power, const Number& y, const Number& x) {
    constexpr double pi = std::numbers::pi;
    const Number zero(0);
    const auto is_steep = magnitude(x) < magnitude(y);
    const Number rise = select(is_steep, magnitude(x), magnitude(y)),
                 run = select(is_steep, magnitude(y), magnitude(x));

    // Gregory's series, about 0° or 45°, whichever is nearer. Its argument is then at most tan 22.5°.
    const auto is_near_diagonal = (std::numbers::sqrt2 - 1) * run < rise;
    const Number z = select(is_near_diagonal, rise - run, rise) /
                     select(is_near_diagonal, rise + run, select(zero < rise + run, run, run + 1));
    Number series(0);
    UNROLLED for (int power = highest_power; power > 0; power -= 2) series =
        neg_mul_add(series, z * z, Number(1.0 / power));
    Number angle = mul_add(series, z, select(is_near_diagonal, Number(pi / 4), zero));

    angle = select(is_steep, pi / 2 - angle, angle);
    angle = select(x < zero, pi - angle, angle);
    return select(y < zero, -angle, angle);
}

OUT_OF_LINE double arc_tangent(double y, double x) {
    return arc_tangent_to(41, y, x);
}

}  // namespace pendula::inline PENDULA_TARGET
