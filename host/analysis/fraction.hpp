// The share of an energy surface that is chaotic.
#pragma once

#include <cstdint>
#include <vector>

#include "host/analysis/mechanics.hpp"
#include "kernels/engine.hpp"

namespace pendula {

// Seeded starts, uniform on the surface in Liouville's measure, which the motion itself preserves.
std::vector<Coordinates> draw_starts(const Mechanics& mechanics, double energy, int count, std::uint64_t seed);

struct Fraction {
    double chaotic = 0;
    double low = 0, high = 0;  // Wilson's 95 % interval for it
    double undecided = 0;
    std::uint64_t steps = 0;
};

class EnergySurface {
  public:
    // `energy` is in joules above hanging rest. Throws `InputError` when the recipe's pendulum has no such surface.
    EnergySurface(const Recipe& recipe, double energy);

    Fraction chaotic_fraction(Engine& engine, int starts, std::uint64_t seed, const Control& control = {}) const;

    Job job;
    std::vector<std::string> warnings;

  private:
    const ModelEntry* model_;
    Setup setup_;
    double energy_;
};

}  // namespace pendula
