// The finite-time Lyapunov exponent: the mean growth rate of a tangent, which starts as a unit change of the start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>

#include "kernels/interface/info.hpp"
#include "kernels/measures/lane.hpp"
#include "kernels/numbers/logarithm.hpp"
#include "kernels/state/rod.hpp"
#include "kernels/state/tangent.hpp"

namespace pendula::inline PENDULA_TARGET {

// A typed system has an overload of its own.
template <class Arms, class Model, class Builder>
HOST_DEVICE void set_start_and_tangent(Arms& arms, const Model& /*model*/, const Builder& builder,
                                       const Coordinates& tangent) {
    const auto start = builder.start();
    UNROLLED for (std::size_t i = 0; i < start.size(); ++i) {
        arms[i] = with_change(start[i], clear_of_poles(start_of(builder.setup, Model::layout(), i)),
                              Model::layout().arm_of(tangent, i), builder.unit);
    }
}

// Positive, and with room to be scaled either way.
template <class Number>
HOST_DEVICE bool is_normal(Number x) {
    return x >= std::numeric_limits<Number>::min() && x <= std::numeric_limits<Number>::max() / 4;
}

template <class Model>
struct Lyapunov {
    using Real = Model::Real;
    using Result = BasicOutcome<1>;

    static constexpr MeasureInfo info{.name = "lyapunov",
                                      .column = "lyapunov_per_s",
                                      .label = "Lyapunov exponent",
                                      .unit = "1/s",
                                      .wording = "Lyapunov exponent",
                                      .description = "mean growth rate of a tiny change of the start, in 1/s",
                                      .settings = "tangent transient",
                                      .default_t_max = "20",
                                      .default_palette = "lagoon",
                                      .kind = ValueKind::rate,
                                      .tolerance = {.absolute = 0.0032},
                                      .step_factor = 0.3,
                                      .has_mirror = true,
                                      .allows_damping = true};

    static constexpr Hooks hooks{.pause = true, .extra_pause = true, .tangent = true, .deep_zoom = true};

    struct State {
        Model::template State<Dual<Real>> arms;
    };

    struct Auxiliary {
        std::int64_t halvings;    // the true tangent is 2^halvings times the one held
        double log_at_transient;  // ln ‖δ‖ where counting begins
    };

    Model model;

    template <class Builder>
    HOST_DEVICE std::optional<Result> start(State& state, Auxiliary& aux, const Builder& builder, const Task& task) {
        place(state, builder, task.settings);
        aux = {0, 0};
        return std::nullopt;
    }

    template <class Builder, class Settings>
    HOST_DEVICE void place(State& state, const Builder& builder, const Settings& settings) {
        model = builder.model();
        set_start_and_tangent(state.arms, model, builder, settings.tangent);
    }

    HOST_DEVICE State step(const State& state) const { return {rk4_step(model, state.arms)}; }

    // The last step that begins before the transient is over.
    static HOST_DEVICE std::uint32_t extra_pause(const Task& task) {
        const auto step = static_cast<std::uint32_t>(task.settings.transient / task.schedule.dt);
        return step < task.schedule.steps ? step : task.schedule.steps - 1;
    }

    // Scales the tangent back to about 1. A power of two rounds nothing, so the interval hardly matters to the value.
    HOST_DEVICE std::optional<Result> pause(State& state, Auxiliary& aux, std::uint32_t step, const Task& task) const {
        Real size = 0;
        for_each_number(state.arms, [&](Real& number, Role role) { size += is_change(role) ? magnitude(number) : 0; });
        if (!is_normal(size)) return Result{task.settings.status_when_lost()};
        const int exponent = binary_exponent(size);
        const auto scale = Real(power_of_two(-exponent));
        for_each_number(state.arms, [&](Real& number, Role role) {
            if (is_change(role)) number = flushed(scale * number);
        });
        aux.halvings += exponent;

        if (task.settings.transient > 0 && step == extra_pause(task)) {
            const double dt = task.schedule.dt, share = task.settings.transient / dt - step;
            aux.log_at_transient =
                share < 1e-6 ? log_norm(state, aux, dt / 2) : log_norm_after(*this, share, dt, state, aux);
        }
        return std::nullopt;
    }

    HOST_DEVICE Result result(const State& state, const Auxiliary& aux, const Task& task) const {
        const Schedule& schedule = task.schedule;
        const double growth = log_norm(state, aux, schedule.last_step * schedule.dt / 2) - aux.log_at_transient;
        return {growth == growth ? Status::ok : task.settings.status_when_lost(),
                {growth / (schedule.t_max - task.settings.transient)}};
    }

    // ln ‖δ‖ over radians and radians per second; `unit` is the state's unit of time, in seconds.
    static HOST_DEVICE double log_norm(State state, const Auxiliary& aux, double unit) {
        double sum = 0;
        for_each_number(state.arms, [&](Real& number, Role role) {
            if (is_change(role)) sum += square(is_rate(role) ? number / unit : static_cast<double>(number));
        });
        return is_normal(sum) ? logarithm(sum) / 2 + static_cast<double>(aux.halvings) * std::numbers::ln2
                              : not_a_number;
    }
};

// ln ‖δ‖ a share of a step later, by a side step that leaves the trajectory alone. A typed system has an overload.
template <class Model>
HOST_DEVICE double log_norm_after(Lyapunov<Model> measure, double share, double dt,
                                  typename Lyapunov<Model>::State state,
                                  const typename Lyapunov<Model>::Auxiliary& aux) {
    shorten_step(measure, state, typename Model::Real(share));
    return measure.log_norm(measure.step(state), aux, share * dt / 2);
}

}  // namespace pendula::inline PENDULA_TARGET
