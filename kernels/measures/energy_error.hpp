// The largest drift of the energy over the run, as a share of the potential's range. The true drift is zero, so this
// shows where a step is too long.
#pragma once

#include <optional>

#include "kernels/interface/info.hpp"
#include "kernels/measures/lane.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
struct EnergyError {
    using Real = Model::Real;
    using Result = BasicOutcome<1>;

    static constexpr MeasureInfo info{.name = "energy-error",
                                      .column = "energy_error",
                                      .label = "Energy error",
                                      .unit = "",
                                      .wording = "Energy error",
                                      .description = "largest energy drift over the potential's range: where dt fails",
                                      .settings = "invariant",
                                      .default_t_max = "100",
                                      .default_palette = "magma",
                                      .kind = ValueKind::step_error,
                                      .tolerance = {.relative = 0.1, .absolute = 1e-5},
                                      .step_factor = 0.3,
                                      .has_mirror = true,
                                      .allows_damping = false};

    static constexpr Hooks hooks{.rescale_time = true};  // no deep zoom: a prefix would take other steps

    struct State {
        Model::template State<Real> arms;
        Real largest_drift;
    };
    struct Auxiliary {};

    Model model;
    Model::Energy energy;
    Real start_energy;

    template <class Builder>
    HOST_DEVICE std::optional<Result> start(State& state, Auxiliary& /*aux*/, const Builder& builder,
                                            const Task& /*task*/) {
        model = builder.model();
        energy = builder.energy(builder.potential_range());
        state = {builder.start(), 0};
        start_energy = energy(state.arms);
        return std::nullopt;
    }

    HOST_DEVICE State step(const State& state) const {
        auto arms = rk4_step(model, state.arms);
        return {arms, larger(state.largest_drift, magnitude(energy(arms) - start_energy))};
    }

    HOST_DEVICE void rescale_time(Real ratio) { energy.rescale_time(ratio); }

    HOST_DEVICE Result result(const State& state, const Auxiliary& /*aux*/, const Task& task) const {
        return {state.largest_drift <= std::numeric_limits<Real>::max() ? Status::ok : task.settings.status_when_lost(),
                {state.largest_drift}};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
