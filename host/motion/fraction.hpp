// The share of an energy surface that is chaotic.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/motion/mechanics.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// Seeded starts, uniform on the surface in Liouville's measure, which the motion itself preserves.
std::vector<Coordinates> draw_starts(const Mechanics& mechanics, double energy, int count, std::uint64_t seed);

struct Fraction {
    double chaotic = 0;
    double low = 0, high = 0;  // a 95 % interval for it, which also covers what a longer run may still add
    double undecided = 0;
    double seconds = 0;  // of the longest run
    std::uint64_t steps = 0;
};

// It computes in the pendulum's own units, so the result does not depend on the user's. docs/analysis.md has the
// method.
class EnergySurface {
  public:
    // `energy` is in joules above hanging rest. Throws `InputError` when the recipe's pendulum has no such surface.
    // Without a t-max in the recipe, orbits run until the share has settled.
    EnergySurface(const Recipe& recipe, double energy);

    Fraction chaotic_fraction(Engine& engine, int starts, std::uint64_t seed, const Control& control = {}) const;

    std::vector<std::string> warnings;

  private:
    std::vector<Setup> samples(int count, std::uint64_t seed) const;
    double measured_drift() const;
    double step_for(double length) const;
    bool fits_f32(double length, double step) const;
    Job job_for(double length) const;

    const ModelEntry* model_;
    double unit_;  // s, in which the arms typically turn by a radian; all other times are in this
    Setup setup_;
    double energy_;
    Job usual_;     // with a step that suits a short run
    double drift_;  // of the energy under that step, as a share of itself per unit of time

    double longest_;  // run
    bool may_stop_early_;
    std::optional<double> given_step_;
    std::optional<Precision> given_precision_;
};

}  // namespace pendula
