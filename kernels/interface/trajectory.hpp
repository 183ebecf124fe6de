// One pendulum followed in detail, for traces, animations, spectra and sections.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/interface/coordinates.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/interface/prefix.hpp"

namespace pendula {

class Trajectory {
  public:
    virtual ~Trajectory() = default;

    // The pose at any time in [0, t_max], in any order; NaN once the integration has failed. Times between steps are
    // reached by a side step, so asking never alters the trajectory.
    virtual Pose at(double time) = 0;
};

// A pendulum and a basis of its tangents, as lists of numbers in which rates are per second.
struct TangentFrame {
    std::vector<double> pendulum;
    std::vector<std::vector<double>> tangents;
};

// A model with its parameters and a start, in SI units, for work on a single pendulum. Only 32 digits need a `Flow`.
// For one thread at a time.
class Dynamics {
  public:
    virtual ~Dynamics() = default;

    // The motion from the start, through the very steps that an engine takes for this job. With a prefix, it begins at
    // the prefix's end. `near` gives the whole turns that the angles count on from.
    virtual std::unique_ptr<Trajectory> replay(const Job& job, const Coordinates& near, const Prefix& prefix) const = 0;

    // The rate of change of each variable.
    virtual Coordinates slope(const Coordinates& at, double time) const = 0;

    virtual Pose pose(const Coordinates& at, double time) const = 0;

    // The derivative of the energy along each of some changes of the variables. Momenta and forces follow from it.
    virtual void energy_changes(const Coordinates& at, std::span<const Coordinates> along, double* changes) const = 0;

    // The setup's start, with a tangent for each variable.
    virtual TangentFrame start_frame() const = 0;

    // Moves a frame on by RK4 steps of `dt` seconds. Returns false when the integration fails.
    virtual bool carry(TangentFrame& frame, double dt, std::uint32_t steps) const = 0;
};

// A moment at which the first arm swings through the bottom, counter-clockwise.
struct Passage {
    double time;  // s
    Coordinates variables;
};

}  // namespace pendula
