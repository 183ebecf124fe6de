// A step for each start, from its energy. The weak starts are the slow ones, and the ones that live longest.
#pragma once

#include "kernels/interface/job.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// Rates go as the root of the energy, so each start turns about as far in its step as the strongest does, and drifts
// no more. The stretch comes in sixteenths, so that neighbours share their coefficients, and with those their rounding.
template <class Model>
OUT_OF_LINE Schedule stretched_schedule(const Setup& setup, const Job& job) {
    const typename Model::template Builder<double> builder(setup, 1);
    const auto [most, full_energy] = job.stretch;
    const double slowness =
        square_root(full_energy * builder.potential_range() / magnitude(builder.energy_above_rest()));
    if (!(slowness > 1)) return job.schedule;
    return with_step(job.schedule, job.schedule.dt * (slowness < most ? static_cast<int>(16 * slowness) / 16.0 : most));
}

template <class Model>
HOST_DEVICE Schedule schedule_of_start(const Setup& setup, const Job& job) {
    if constexpr (Model::traits.stretches_steps) {
        if (job.stretch.most > 1) return stretched_schedule<Model>(setup, job);
    }
    return job.schedule;
}

}  // namespace pendula::inline PENDULA_TARGET
