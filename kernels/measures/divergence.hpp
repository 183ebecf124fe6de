// Seconds until an arm of a twin, started a little further in θ1, is a threshold away from the original's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/crossing.hpp"
#include "kernels/info.hpp"
#include "kernels/lane.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
struct Divergence {
    using Real = typename Model::Real;
    using Arms = typename Model::template State<Real>;
    static constexpr std::size_t arm_count = std::tuple_size_v<Arms>;

    static constexpr MeasureInfo info{.name = "divergence",
                                      .label = "Divergence time",
                                      .unit = "s",
                                      .description = "seconds until a twin with a slightly larger theta1 parts ways",
                                      .parameters = "perturb threshold",
                                      .default_t_max = "100",
                                      .default_palette = "aurora",
                                      .kind = ValueKind::event_time,
                                      .step_factor = 0.3,
                                      .has_mirror = false,  // the twin lies on one side
                                      .has_chores = false,
                                      .allows_damping = true};

    struct State {
        Arms arms, twin;
    };
    struct Notes {};

    Model model;
    std::array<Direction<Real>, arm_count> alert_angle;  // each with a reach that cancels its arm's

    template <class Builder>
    HOST_DEVICE std::optional<double> start(State& state, Notes& /*notes*/, const Builder& builder, const Job& job) {
        const MeasureSettings& settings = job.settings;
        Setup twin = builder.setup;
        const auto moved =
            Direction<double>{twin.cos1, twin.sin1} - Direction<double>{settings.cos_perturb, -settings.sin_perturb};
        twin.cos1 = moved.x;
        twin.sin1 = moved.y;
        model = builder.model();
        state = {builder.start(), Builder(twin, builder.unit).start()};

        // `alert` watches sin(angle − gap), which near 180° is small for a small gap too; so it stops at 143°.
        const auto angle = settings.cos_threshold > -0.8
                               ? Direction<double>{settings.cos_threshold, settings.sin_threshold}
                               : Direction<double>{-0.8, 0.6};
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            const double scale = 54 * model.normaliser(i);
            alert_angle[i] = {Real(scale * angle.x), Real(scale * angle.y)};
        }
        return std::nullopt;
    }

    HOST_DEVICE State step(const State& state) const {
        return {rk4_step(model, state.arms), rk4_step(model, state.twin)};
    }

    // Raised when a gap is past the threshold, or so near that it may have been past it during the step.
    HOST_DEVICE auto alert(const State& /*before*/, const State& after) const {
        auto flag = negative(margin(after, 0));
        UNROLLED for (std::size_t i = 1; i < arm_count; ++i) flag = flag | negative(margin(after, i));
        return flag;
    }

    HOST_DEVICE Real locate(const State& before, const State& after, const Job& job) const {
        Real first = no_crossing;
        UNROLLED for (std::size_t i = 0; i < arm_count; ++i) {
            const Arm<Real> from = gap(before, i);
            const Arm<Real> to = gap(after, i);
            // Turn the gap so that the threshold on its side lies at the top; reaching it is then a flip.
            const Real side = sine(from.direction) < 0 ? -1 : 1;
            const Direction<Real> bottom{-Real(job.settings.cos_threshold), -side * Real(job.settings.sin_threshold)};
            const Real crossing =
                top_crossing(Arm<Real>{from.direction - bottom, from.rate}, Arm<Real>{to.direction - bottom, to.rate});
            if (crossing < first) first = crossing;
        }
        return first;
    }

    HOST_DEVICE std::optional<double> pause(State& state, Notes& /*notes*/, std::uint32_t /*step*/,
                                            const Job& /*job*/) const {
        if constexpr (is_damped<Model>) {
            UNROLLED for (auto& arm : state.twin) settle(arm);
        }
        return std::nullopt;
    }

    HOST_DEVICE void rescale_time(State& state, Real ratio) const { rescale_rates(state.twin, ratio); }

    HOST_DEVICE bool is_sound(const State& state) const { return all_sound(model, state.twin); }

    HOST_DEVICE double result(const State& /*state*/, const Notes& /*notes*/, const Job& /*job*/) const {
        return not_by_t_max;
    }

  private:
    static HOST_DEVICE Arm<Real> gap(const State& state, std::size_t arm) {
        return {state.twin[arm].direction - state.arms[arm].direction, state.twin[arm].rate - state.arms[arm].rate};
    }

    // The sine of the angle left to the threshold, less what the gap changes by in a step.
    HOST_DEVICE Real margin(const State& state, std::size_t arm) const {
        auto [direction, rate] = gap(state, arm);
        Real left = sine(alert_angle[arm] - Direction<Real>{direction.x, magnitude(direction.y)});
        return neg_mul_add(Real(2), magnitude(rate), left);
    }
};

}  // namespace pendula::inline PENDULA_TARGET
