// One pendulum followed in detail, for traces, animations and spectra.
#pragma once

#include <array>

namespace pendula {

struct Point {
    double x = 0, y = 0;  // metres from the pivot; y points up
};

struct Pose {
    std::array<double, 2> angles{};  // rad, unwrapped
    std::array<double, 2> rates{};   // rad/s
    std::array<Point, 2> tips{};
    double energy = 0;  // J
};

// Takes the very steps that an engine takes for the same job and setup.
class Trajectory {
  public:
    Trajectory() = default;
    Trajectory(const Trajectory&) = delete;
    Trajectory& operator=(const Trajectory&) = delete;
    virtual ~Trajectory() = default;

    // The pose at any time in [0, t_max], in any order; NaN once the integration has failed. Times between steps are
    // reached by a side step, so asking never alters the trajectory.
    virtual Pose at(double time) = 0;
};

// A small change of (θ1, θ2, ω1, ω2), in rad and rad/s, and one for each dimension.
using Tangent = std::array<double, 4>;
using TangentBasis = std::array<Tangent, 4>;

}  // namespace pendula
