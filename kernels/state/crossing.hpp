// Locates, inside one step, the moment at which an arm passes over the top.
#pragma once

#include <limits>

#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

// What `top_crossing` returns when there is none; any real one is at most 1.
inline constexpr int no_crossing = 2;

template <class Real>
struct Cubic {
    Real c0, c1, c2, c3;

    HOST_DEVICE Real operator()(Real x) const { return mul_add(mul_add(mul_add(c3, x, c2), x, c1), x, c0); }
    HOST_DEVICE Cubic derivative() const { return {c1, 2 * c2, 3 * c3, 0}; }
    HOST_DEVICE Cubic operator-() const { return {-c0, -c1, -c2, -c3}; }

    // The zero in [0, end] of a cubic that is positive at 0 and not at `end`: Newton's method inside a bracket.
    HOST_DEVICE Real falling_zero(Real end) const {
        const Cubic slope = derivative();
        Real low = 0;
        Real high = end;
        Real x = end * c0 / (c0 - (*this)(end));
        for (int iteration = 0; iteration < std::numeric_limits<Real>::digits; ++iteration) {
            if (!(x >= low && x <= high)) x = (low + high) / 2;
            const Real value = (*this)(x);
            (value > 0 ? low : high) = x;
            const Real correction = value / slope(x);
            if (magnitude(correction) <= 16 * std::numeric_limits<Real>::epsilon()) return x;
            x -= correction;
        }
        return (low + high) / 2;
    }
};

// Raised when the arm may have passed the top during the step; cheap enough to ask at every step. An arm that crosses
// and returns within the step ends on the side where it began, but it would not have at a constant rate.
template <class Real>
HOST_DEVICE auto may_cross_top(const Arm<Real>& before, const Arm<Real>& after) {
    Direction<Real> coasted = turned(before.direction, before.direction, before.rate + before.rate);
    auto side = negative(sine(before.direction));
    return ((side ^ negative(sine(after.direction))) | (side ^ negative(sine(coasted)))) &
           negative(cosine(after.direction));
}

// A level that rises through zero, as an arm that passes the top. `change` is over half a step.
template <class Real>
HOST_DEVICE Arm<Real> as_arm(const Real& level, const Real& change) {
    return {{Real(-1), -level}, change};
}

// The share of the step after which the arm first stands upright: the first zero of the Hermite cubic of its sine,
// which is accurate to fourth order, like the step itself.
template <class Real>
HOST_DEVICE Real top_crossing(const Arm<Real>& before, const Arm<Real>& after) {
    if (!(cosine(after.direction) < 0)) return no_crossing;
    if (sine(before.direction) == 0) return cosine(before.direction) < 0 ? 0 : no_crossing;

    // Mirror the motion so that the sine starts positive. A step is two units of time.
    const Real sign = sine(before.direction) > 0 ? 1 : -1;
    const Real first = sign * sine(before.direction);
    const Real last = sign * sine(after.direction);
    const Real first_slope = 2 * sign * before.rate * cosine(before.direction);
    const Real last_slope = 2 * sign * after.rate * cosine(after.direction);
    const Real rise = last - first;
    const Cubic<Real> cubic{first, first_slope, 3 * rise - 2 * first_slope - last_slope,
                            first_slope + last_slope - 2 * rise};

    Real end = 1;
    if (first_slope < 0 && last_slope > 0) {  // the arm turns back inside the step
        end = (-cubic.derivative()).falling_zero(1);
        if (cubic(end) > 0 && last > 0) return no_crossing;
    } else if (last >= 0) {
        return last == 0 ? 1 : no_crossing;
    }
    return cubic.falling_zero(end);
}

}  // namespace pendula::inline PENDULA_TARGET
