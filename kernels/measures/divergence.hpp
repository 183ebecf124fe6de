// Seconds until an arm of a twin, started a little further in θ1, is a threshold away from the original's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/interface/info.hpp"
#include "kernels/measures/lane.hpp"
#include "kernels/state/crossing.hpp"
#include "kernels/state/parting.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
struct Divergence {
    using Real = Model::Real;
    using Result = BasicOutcome<1>;
    using Arms = Model::template State<Real>;
    static constexpr std::size_t arm_count = Model::layout().arms;

    static constexpr MeasureInfo info{.name = "divergence",
                                      .column = "divergence_s",
                                      .label = "Divergence time",
                                      .unit = "s",
                                      .wording = "Divergence time",
                                      .description = "seconds until a twin with a slightly larger theta1 parts ways",
                                      .settings = "perturb threshold",
                                      .default_t_max = "100",
                                      .default_palette = "aurora",
                                      .kind = ValueKind::event_time,
                                      .tolerance = {.relative = 0.01},
                                      .step_factor = 0.3,
                                      .has_mirror = false,  // the twin lies on one side
                                      .allows_damping = true};

    static constexpr Hooks hooks{.events = true, .deep_zoom = true};

    struct State {
        Arms arms, twin;
    };
    struct Auxiliary {};

    Model model;
    std::array<Parting<typename Arms::value_type>, arm_count> partings;

    template <class Builder>
    HOST_DEVICE std::optional<Result> start(State& state, Auxiliary& /*aux*/, const Builder& builder,
                                            const Task& task) {
        place(state, builder, task.settings);
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) partings[i].set(task.settings, model.normaliser(i));
        return std::nullopt;
    }

    template <class Builder, class Number>
    HOST_DEVICE void place(State& state, const Builder& builder, const BasicMeasureSettings<Number>& settings) {
        BasicSetup<Number> twin = builder.setup;
        constexpr int theta1 = Model::layout().theta(0);
        const auto moved =
            start_of(twin, Model::layout(), 0).theta - Direction<Number>{settings.cos_perturb, -settings.sin_perturb};
        twin[theta1] = moved.x;
        twin[slot::sine_of(theta1)] = moved.y;
        model = builder.model();
        state = {builder.start(), Builder(twin, builder.unit).start()};
    }

    // Two an arm: its gap, turned so that the threshold on one side or the other lies at the top.
    static constexpr std::size_t trigger_count = 2 * arm_count;

    template <class AnyState, class Settings>
    static HOST_DEVICE Arm<Real> trigger(const AnyState& state, std::size_t index, const Settings& settings) {
        return turned_to_threshold(gap(state.arms[index / 2], state.twin[index / 2]), index % 2 == 1, settings);
    }

    HOST_DEVICE State step(const State& state) const {
        return {rk4_step(model, state.arms), rk4_step(model, state.twin)};
    }

    // Raised when a gap is past the threshold, or so near that it may have been past it during the step.
    HOST_DEVICE auto alert(const State& /*before*/, const State& after) const {
        auto flag = negative(partings[0].margin(after.arms[0], after.twin[0]));
        UNROLLED for (std::size_t i = 1; i < arm_count; ++i) {
            flag = flag | negative(partings[i].margin(after.arms[i], after.twin[i]));
        }
        return flag;
    }

    HOST_DEVICE Real locate(const State& before, const State& after, const Task& task) const {
        Real first = no_crossing;
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            const Arm<Real> from = gap(before.arms[i], before.twin[i]);
            const Arm<Real> to = gap(after.arms[i], after.twin[i]);
            const bool is_behind = sine(from.direction) < 0;
            const Real crossing = top_crossing(turned_to_threshold(from, is_behind, task.settings),
                                               turned_to_threshold(to, is_behind, task.settings));
            if (crossing < first) first = crossing;
        }
        return first;
    }

    HOST_DEVICE Result result(const State& /*state*/, const Auxiliary& /*aux*/, const Task& /*task*/) const {
        return {Status::not_by_t_max};
    }

  private:
    template <class Settings>
    static HOST_DEVICE Arm<Real> turned_to_threshold(const Arm<Real>& gap, bool is_behind, const Settings& settings) {
        const auto sine = Real(settings.sin_threshold);
        return {gap.direction - Direction<Real>{-Real(settings.cos_threshold), is_behind ? sine : -sine}, gap.rate};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
