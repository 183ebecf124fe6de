// Keeps every kernel under 50 ms, so that a desktop on the same GPU stays smooth and a stop is obeyed at once.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/cuda/engine.hpp"

namespace pendula {

// Chooses the length of each round. Short rounds waste launches; long ones leave finished threads idle in their warps.
class RoundPacer {
  public:
    // The most lanes that can be seeded, or taken through the first round, in time. Nothing has been timed by then,
    // so this goes by the GPU's description.
    static double most_lanes(const Gpu& gpu, const Job& job, const Prefix& prefix) {
        // Seeding is in f64 whatever the job's precision, and so is a lane's result, which costs no more.
        const double of_formulas = job.typed != nullptr ? operations_a_step(job) : 0;  // which a start must satisfy
        const double seeding = 600 + of_formulas + 80.0 * prefix.surface_count();      // operations
        const double stepping = first_round * operations_a_step(job);
        return estimated_aim * std::min(gpu.f64.rate / seeding, gpu.speed(job.precision).rate / stepping);
    }

    std::uint32_t next(std::uint32_t steps_so_far, std::uint32_t live) const {
        const double wanted = std::max({128.0, steps_so_far / 4.0, 1e8 / live});
        return static_cast<std::uint32_t>(std::clamp(affordable_, 1.0, wanted));
    }

    // Lanes only get fewer, so the next round's steps cost no more than these.
    void measured(std::uint32_t steps, double seconds) { affordable_ = steps * measured_aim / std::max(seconds, 1e-6); }

  private:
    // In seconds. They leave room for a round in which many lanes finish, and for a GPU that is waking from idle.
    static constexpr double measured_aim = 0.02, estimated_aim = 0.01;
    static constexpr double first_round = 16;  // steps

    double affordable_ = first_round;
};

}  // namespace pendula
