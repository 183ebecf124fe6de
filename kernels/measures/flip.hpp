// Seconds until a watched arm first passes over the top. kernels/concepts.hpp describes what a measure provides.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/interface/outcome.hpp"
#include "kernels/measures/energy_keeper.hpp"
#include "kernels/models/damped.hpp"
#include "kernels/state/crossing.hpp"
#include "kernels/state/rk4.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
struct Flip {
    using Real = Model::Real;
    using Result = BasicOutcome<1>;
    using Arms = Model::template State<Real>;
    static constexpr std::size_t arm_count = Model::layout().arms;

    static constexpr MeasureInfo info{.name = "flip",
                                      .column = "flip_s",
                                      .label = "Flip time",
                                      .unit = "s",
                                      .wording = "flips at",
                                      .description = "seconds until an arm first passes over the top",
                                      .settings = "flip",
                                      .default_t_max = "100",
                                      .default_palette = "ember",
                                      .kind = ValueKind::event_time,
                                      .tolerance = {.relative = 0.01},
                                      .step_factor = 0.6,
                                      .has_mirror = true,
                                      .allows_damping = true,
                                      .has_barrier = true,
                                      .why_planar = "a rod that is free in 3-D passes beside the top, never over it"};

    static constexpr Hooks hooks{.events = true, .pause = true, .deep_zoom = true};

    struct State {
        Arms arms;
    };

    // Under damping a pendulum retires once its energy is below the barrier. Both are in potential ranges.
    static constexpr bool can_retire = is_damped<Model> && Model::traits.keeps_energy;
    struct Retirement {
        EnergyOf<Model> energy;
        Real barrier;
    };
    struct Nothing {};
    struct Auxiliary {
        bool can_flip;
        std::conditional_t<can_retire, Retirement, Nothing> retirement;
        std::conditional_t<can_restore_energy<Model>, EnergyKeeper<Model>, Nothing> keeper;
    };

    Model model;
    std::array<Real, arm_count> watched;  // negative for an arm whose flip counts

    template <class Builder>
    HOST_DEVICE std::optional<Result> start(State& state, Auxiliary& aux, const Builder& builder, const Task& task) {
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            watched[i] = is_watched(i, task.settings) ? -1 : 1;
            const auto [x, y] = start_of(builder.setup, Model::layout(), i).theta;
            if (watched[i] < 0 && y == 0 && x < 0) return Result{Status::ok, {0}};
        }
        aux.can_flip = true;
        if constexpr (Model::traits.keeps_energy) compare_with_barrier(aux, builder);
        if (!aux.can_flip && task.settings.energy_skip) return Result{Status::cannot_flip};
        place(state, builder, task.settings);
        if constexpr (can_restore_energy<Model>) aux.keeper.start(builder, task);
        return std::nullopt;
    }

    template <class Builder, class Settings>
    HOST_DEVICE void place(State& state, const Builder& builder, const Settings& /*settings*/) {
        model = builder.model();
        state.arms = builder.start();
    }

    static constexpr std::size_t trigger_count = arm_count;

    template <class AnyState, class Settings>
    static HOST_DEVICE Arm<Real> trigger(const AnyState& state, std::size_t arm, const Settings& settings) {
        return is_watched(arm, settings) ? state.arms[arm] : Arm<Real>{{Real(1), Real(0)}, Real(0)};
    }

    HOST_DEVICE State step(const State& state) const { return {rk4_step(model, state.arms)}; }

    HOST_DEVICE auto alert(const State& before, const State& after) const {
        auto flag = may_cross_top(before.arms[0], after.arms[0]) & negative(watched[0]);
        UNROLLED for (std::size_t i = 1; i < arm_count; ++i) {
            flag = flag | (may_cross_top(before.arms[i], after.arms[i]) & negative(watched[i]));
        }
        return flag;
    }

    HOST_DEVICE Real locate(const State& before, const State& after, const Task& /*task*/) const {
        Real first = no_crossing;
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            const Real crossing = watched[i] < 0 ? top_crossing(before.arms[i], after.arms[i]) : Real(no_crossing);
            if (crossing < first) first = crossing;
        }
        return first;
    }

    HOST_DEVICE std::optional<Result> pause(State& state, Auxiliary& aux, [[maybe_unused]] std::uint32_t step,
                                            const Task& task) const {
        if constexpr (can_restore_energy<Model>) aux.keeper.restore(state.arms, step, task);
        if constexpr (can_retire) {
            if (task.settings.energy_skip && aux.retirement.energy(state.arms) < aux.retirement.barrier) {
                return Result{Status::not_by_t_max};
            }
        }
        return std::nullopt;
    }

    HOST_DEVICE Result result(const State& /*state*/, const Auxiliary& aux, const Task& /*task*/) const {
        return {aux.can_flip ? Status::not_by_t_max : Status::cannot_flip};
    }

  private:
    template <class Settings>
    static HOST_DEVICE bool is_watched(std::size_t arm, const Settings& settings) {
        return (settings.watched >> arm & 1) != 0;
    }

    // The margins cover rounding: of the start energy in double, and of a running one in float.
    template <class Builder>
    HOST_DEVICE void compare_with_barrier(Auxiliary& aux, const Builder& builder) const {
        double barrier = infinity;
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            if (watched[i] < 0 && builder.barrier(i) < barrier) barrier = builder.barrier(i);
        }
        const double range = builder.potential_range();
        aux.can_flip = builder.start_energy() > barrier - 1e-12 * range;
        if constexpr (can_retire) {
            aux.retirement = range > 0 ? Retirement{builder.energy(range), Real(barrier / range - 1e-4)} : Retirement{};
        }
    }
};

}  // namespace pendula::inline PENDULA_TARGET
