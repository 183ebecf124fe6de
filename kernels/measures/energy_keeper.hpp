// Gives back the energy that RK4 takes. The loss is small, but all one way: over a long run it would sink the starts
// that can just flip under their barrier, and too many would be left unflipped.
#pragma once

#include <cstdint>

#include "kernels/interface/job.hpp"
#include "kernels/models/damped.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
inline constexpr bool can_restore_energy = Model::traits.keeps_energy && Model::layout().is_planar && !is_damped<Model>;

// It does nothing unless the settings ask for it.
template <class Model>
struct EnergyKeeper {
    using Real = Model::Real;

    EnergyOf<Model> energy;  // in potential ranges, as is the next
    Real wanted;

    template <class Builder>
    HOST_DEVICE void start(const Builder& builder, const Task& task) {
        const double range = builder.potential_range();
        *this = task.settings.restores_energy && range > 0
                    ? EnergyKeeper{builder.energy(range), Real(builder.start_energy() / range)}
                    : EnergyKeeper{};
    }

    // Scales all rates alike, at the regular pauses. It fades out where the arms all but stand still.
    template <class Arms>
    HOST_DEVICE void restore(Arms& arms, std::uint32_t step, const Task& task) const {
        if (!task.settings.restores_energy || step == 0 || (step & (task.schedule.pause_every - 1)) != 0) return;
        Arms still = arms;
        rescale_rates(still, Real(0));
        const Real now = energy(arms), kinetic = now - energy(still), slight = Real(1) / 64;
        rescale_rates(arms, 1 + (wanted - now) * kinetic / (2 * (square(kinetic) + square(slight))));
    }
};

}  // namespace pendula::inline PENDULA_TARGET
