// The model's variables at t_max, in rad and rad/s, each in a channel of its own.
#pragma once

#include <optional>

#include "kernels/measures/lane.hpp"
#include "kernels/state/angles.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
struct FinalState {
    using Real = Model::Real;
    using Result = BasicOutcome<Model::layout().variable_count()>;

    static constexpr MeasureInfo info{.name = "state",
                                      .label = "Final state",
                                      .wording = "ends at",
                                      .description = "the angles and their rates at t-max; a picture shows one",
                                      .settings = "channel",
                                      .default_t_max = "10",
                                      .default_palette = "wheel",
                                      .kind = ValueKind::state,
                                      .tolerance = {.absolute = 0.02},
                                      .step_factor = 0.3,
                                      .has_mirror = true,
                                      .allows_damping = true};

    static constexpr Hooks hooks{.deep_zoom = true};

    struct State {
        Model::template State<Real> arms;
    };
    struct Auxiliary {};

    Model model;

    template <class Builder>
    HOST_DEVICE std::optional<Result> start(State& state, Auxiliary& /*aux*/, const Builder& builder,
                                            const Task& task) {
        place(state, builder, task.settings);
        return std::nullopt;
    }

    template <class Builder, class Settings>
    HOST_DEVICE void place(State& state, const Builder& builder, const Settings& /*settings*/) {
        model = builder.model();
        state.arms = builder.start();
    }

    HOST_DEVICE State step(const State& state) const { return {rk4_step(model, state.arms)}; }

    HOST_DEVICE Result result(const State& state, const Auxiliary& /*aux*/, const Task& task) const {
        constexpr Layout layout = Model::layout();
        const double unit = task.schedule.last_step * task.schedule.dt / 2;
        Coordinates variables{};
        UNROLLED for (int i = 0; i < layout.arms; ++i)
            layout.set_arm(variables, i, principal_coordinates(state.arms[i], unit));
        Result result;
        UNROLLED for (int i = 0; i < Result::channels; ++i) result.values[i] =
            canonical(Real(variables[i]), layout.is_angle(i));
        return result;
    }
};

}  // namespace pendula::inline PENDULA_TARGET
