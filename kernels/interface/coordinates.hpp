// A pendulum as people describe it: by its angles and their rates.
#pragma once

#include <array>
#include <numbers>

namespace pendula {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

// In rad and rad/s. An arm points along (sin θ cos φ, −cos θ cos φ, sin φ); in a plane φ is 0.
struct ArmCoordinates {
    double theta = 0, omega = 0;
    double phi = 0, phidot = 0;
};

inline constexpr std::array coordinate_members{&ArmCoordinates::theta, &ArmCoordinates::omega, &ArmCoordinates::phi,
                                               &ArmCoordinates::phidot};

using Coordinates = std::array<ArmCoordinates, 2>;

struct Point {
    double x = 0, y = 0, z = 0;  // metres; y points up
};

struct Pose {
    Coordinates arms;           // with the angles unwrapped
    std::array<Point, 2> tips;  // from the pivot; for arms side by side, each from its own
    double energy = 0;          // J
};

}  // namespace pendula
