// From the kernels' arms back to angles and their rates, with the same bits on every engine.
#pragma once

#include <limits>
#include <numbers>

#include "kernels/interface/coordinates.hpp"
#include "kernels/numbers/arc_tangent.hpp"
#include "kernels/state/rod.hpp"

namespace pendula::inline PENDULA_TARGET {

// θ lies in [−π, π]. `unit` is the arm's unit of time, in seconds.
template <class Real>
HOST_DEVICE ArmCoordinates principal_coordinates(const Arm<Real>& arm, double unit) {
    return {arc_tangent(double(arm.direction.y), double(arm.direction.x)), double(arm.rate) / unit};
}

// φ lies in [−π/2, π/2]. At a pole, where any θ would do, θ and ω are 0.
template <class Real>
HOST_DEVICE ArmCoordinates principal_coordinates(const Rod<Real>& rod, double unit) {
    const double x(rod.direction.x), y(rod.direction.y), z(rod.direction.z);
    const double x_rate(rod.rate.x), y_rate(rod.rate.y), z_rate(rod.rate.z);
    const double cos_phi = square_root(square(x) + square(y));
    const bool is_at_pole = cos_phi == 0;
    const double cos_theta = is_at_pole ? 1 : -y / cos_phi, sin_theta = is_at_pole ? 0 : x / cos_phi;
    return {.theta = arc_tangent(sin_theta, cos_theta),
            .omega = is_at_pole ? 0 : (x_rate * cos_theta + y_rate * sin_theta) / (cos_phi * unit),
            .phi = arc_tangent(z, cos_phi),
            .phidot = ((y_rate * cos_theta - x_rate * sin_theta) * z + z_rate * cos_phi) / unit};
}

// Negating a value must give the bits that the mirrored pendulum would. So −0 becomes 0, and an upright arm is
// always at +π. In f32 that is the float below π, since the nearest lies beyond it.
template <class Real>
HOST_DEVICE Real canonical(Real value, bool is_angle) {
    constexpr Real nearest = std::numbers::pi_v<Real>, ulp = 2 * std::numeric_limits<Real>::epsilon();
    constexpr Real half_turn = nearest > std::numbers::pi ? nearest - ulp : nearest;
    return is_angle && magnitude(value) >= half_turn ? half_turn : value + Real(0);
}

}  // namespace pendula::inline PENDULA_TARGET
