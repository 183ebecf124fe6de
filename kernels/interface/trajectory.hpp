// One pendulum followed in detail, for traces, animations, spectra and sections.
#pragma once

#include <span>
#include <vector>

#include "kernels/interface/coordinates.hpp"

namespace pendula {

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

// A model in its angles, in SI units and f64, for integrators other than the kernels' own.
class Equations {
  public:
    Equations() = default;
    Equations(const Equations&) = delete;
    Equations& operator=(const Equations&) = delete;
    virtual ~Equations() = default;

    // The rate of change of each coordinate.
    virtual Coordinates slope(const Coordinates& at) const = 0;

    // The derivative of the energy along each of some changes of the coordinates. Momenta and forces follow from it.
    virtual void energy_changes(const Coordinates& at, std::span<const Coordinates> along, double* changes) const = 0;

    virtual Pose pose(const Coordinates& at) const = 0;
};

// A pendulum and a basis of its tangents, as lists of numbers in which rates are per second.
struct TangentFrame {
    std::vector<double> pendulum;
    std::vector<std::vector<double>> tangents;
};

// A moment at which the first arm swings through the bottom, counter-clockwise.
struct Passage {
    double time;  // s
    Coordinates arms;
};

}  // namespace pendula
