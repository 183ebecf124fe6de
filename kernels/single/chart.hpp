// Between the kernels' arms and their angles. This is for showing a pendulum, so it may use the maths library.
#pragma once

#include <cmath>
#include <numbers>

#include "kernels/interface/coordinates.hpp"
#include "kernels/state/angles.hpp"

namespace pendula::inline PENDULA_TARGET {

// The same angle, by whole turns nearest to another.
inline double unwrapped(double angle, double near) {
    return angle + 2 * std::numbers::pi * std::round((near - angle) / (2 * std::numbers::pi));
}

// `near` decides the whole turns. `unit` is the arm's unit of time, in seconds.
template <class Real>
ArmCoordinates coordinates_of(const Arm<Real>& arm, const ArmCoordinates& near, double unit) {
    const ArmCoordinates at = principal_coordinates(arm, unit);
    return {unwrapped(at.theta, near.theta), at.omega};
}

// The components of a vector along growing θ and growing φ.
template <class Real>
std::array<double, 2> along_angles(const Vector<Real>& vector, const ArmCoordinates& at) {
    const double cos_theta = std::cos(at.theta), sin_theta = std::sin(at.theta);
    const double x(vector.x), y(vector.y), z(vector.z);
    return {x * cos_theta + y * sin_theta, (y * cos_theta - x * sin_theta) * std::sin(at.phi) + z * std::cos(at.phi)};
}

// (θ, φ) and (θ + π, π − φ) are one direction. Taking the nearer lets φ run on through a pole.
template <class Real>
ArmCoordinates coordinates_of(const Rod<Real>& rod, const ArmCoordinates& near, double unit) {
    constexpr double pi = std::numbers::pi;
    ArmCoordinates at = principal_coordinates(rod, unit);
    if (std::cos(at.phi) < 1e-9) {  // at a pole, θ stays what it was
        at = {near.theta, near.omega, at.phi};
        at.phidot = along_angles(rod.rate, at)[1] / unit;
    }
    const double half_turns = std::round((near.theta - at.theta) / pi);
    at.theta += pi * half_turns;
    if (std::fmod(half_turns, 2) != 0) at = {at.theta, at.omega, pi - at.phi, -at.phidot};
    at.phi = unwrapped(at.phi, near.phi);
    return at;
}

template <class Real>
ArmCoordinates coordinates_of(const Arm<Dual<Real>>& arm, const ArmCoordinates& near, double unit) {
    return coordinates_of(plain_arm(arm), near, unit);
}

template <class Real>
ArmCoordinates coordinates_of(const Rod<Dual<Real>>& rod, const ArmCoordinates& near, double unit) {
    return coordinates_of(plain_arm(rod), near, unit);
}

template <class Model, class Arms>
Coordinates variables_of(const Arms& arms, Coordinates near, double unit) {
    constexpr Layout layout = Model::layout();
    for (int i = 0; i < layout.arms; ++i)
        layout.set_arm(near, i, coordinates_of(arms[i], layout.arm_of(near, i), unit));
    return near;
}

// The rates of change of an arm's coordinates, from its acceleration per second squared.
inline ArmCoordinates slope_of(const ArmCoordinates& at, double acceleration) {
    return {at.omega, acceleration};
}

inline ArmCoordinates slope_of(const ArmCoordinates& at, const Vector<double>& acceleration) {
    const auto [around, outwards] = along_angles(acceleration, at);
    const double cos_phi = std::cos(at.phi), sin_phi = std::sin(at.phi);
    return {at.omega, (around + 2 * sin_phi * at.omega * at.phidot) / cos_phi, at.phidot,
            outwards - sin_phi * cos_phi * square(at.omega)};
}

}  // namespace pendula::inline PENDULA_TARGET
