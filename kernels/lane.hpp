// One pendulum on its way to a value: all that happens to it between steps. Both engines and the replay of a pixel
// go through this code, which is why they agree.
//
// A measure is a class template over a model. Its members and its `State` are made of the model's number type alone,
// so that the SIMD engine can hold them as packs. Only `step` and `alert` are ever called on packs.
//
//     model, State::arms   the equations, and the pendulum itself
//     Notes                what else a lane must remember, in any types
//     start                fills all three, or returns the value at once
//     step                 one RK4 step
//     result               the value at t_max
//     alert, locate        optional: a cheap flag that an event may lie in the step, and its share of the step
//     pause, extra_pause   optional: chores every `pause_every` steps, and at one more step
//     rescale_time,        optional: for what it holds beyond the model and the arms
//     is_sound
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/job.hpp"
#include "kernels/models/damped.hpp"
#include "kernels/rk4.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Measure>
concept HasEvents = requires(Measure measure, typename Measure::State state) { measure.alert(state, state); };

// Makes the next step `ratio` times as long, by changing the unit of time.
template <class Measure>
HOST_DEVICE void shorten_step(Measure& measure, typename Measure::State& state, typename Measure::Real ratio) {
    measure.model.rescale_time(ratio);
    rescale_rates(state.arms, ratio);
    if constexpr (requires { measure.rescale_time(state, ratio); }) measure.rescale_time(state, ratio);
}

template <class Measure>
struct Lane {
    using Real = typename Measure::Real;
    using State = typename Measure::State;

    Measure measure;
    State state;
    typename Measure::Notes notes;
    std::uint32_t step;        // steps taken
    std::uint32_t next_pause;  // the step after which `review` must run, alert or not

    // This and the next two return the sample's value once it is known.
    HOST_DEVICE std::optional<double> start(const Setup& setup, const Job& job) {
        using Builder = typename decltype(measure.model)::template Builder<double>;
        step = 0;
        if (const auto value = measure.start(state, notes, Builder(setup, job.schedule.dt / 2), job)) return value;
        return pause(job);
    }

    // Looks at the step just taken, from `before` to `state`.
    HOST_DEVICE std::optional<double> review(const State& before, bool alerted, const Job& job) {
        if (!alerted && step != next_pause) return std::nullopt;
        if (!all_sound(measure.model, state.arms)) return failed;
        if constexpr (requires { measure.is_sound(state); }) {
            if (!measure.is_sound(state)) return failed;
        }
        const Schedule& schedule = job.schedule;
        if constexpr (HasEvents<Measure>) {
            if (const double share = alerted ? measure.locate(before, state, job) : 2; share <= 1) {
                const double length = step == schedule.steps ? schedule.last_step : 1;
                return rounded((step - 1 + share * length) * schedule.dt);
            }
        }
        if (step == schedule.steps) return rounded(measure.result(state, notes, job));
        return step == next_pause ? pause(job) : std::nullopt;
    }

    // Runs alone until `last_step` at most, as a GPU thread does. A warp leaves the inner loop together, so that its
    // threads enter it together again after a false alert.
    HOST_DEVICE std::optional<double> run_until(std::uint32_t last_step, const Job& job) {
        while (step < last_step) {
            const std::uint32_t stop = next_pause < last_step ? next_pause : last_step;
            State before;
            bool alerted = false;
            bool leave = false;
            while (!leave) {
                before = state;
                state = measure.step(before);
                leave = ++step == stop;
                if constexpr (HasEvents<Measure>) {
                    alerted = raised_lanes(measure.alert(before, state)) != 0;
                    leave = any_in_warp(leave || alerted);
                }
            }
            if (const auto value = review(before, alerted, job)) return value;
        }
        return std::nullopt;
    }

  private:
    static HOST_DEVICE double rounded(double value) { return static_cast<Real>(value); }

    HOST_DEVICE std::optional<double> pause(const Job& job) {
        const Schedule& schedule = job.schedule;
        if constexpr (is_damped<decltype(measure.model)>) {
            UNROLLED for (auto& arm : state.arms) settle(arm);
        }
        if constexpr (requires { measure.pause(state, notes, step, job); }) {
            if (const auto value = measure.pause(state, notes, step, job)) return value;
        }

        next_pause = (step | (schedule.pause_every - 1)) + 1;
        pause_also_at(schedule.steps);
        if constexpr (requires { Measure::extra_pause(job); }) pause_also_at(Measure::extra_pause(job));
        if (schedule.last_step != 1) {
            pause_also_at(schedule.steps - 1);
            if (step == schedule.steps - 1) shorten_step(measure, state, Real(schedule.last_step));
        }
        return std::nullopt;
    }

    HOST_DEVICE void pause_also_at(std::uint32_t later) {
        if (later > step && later < next_pause) next_pause = later;
    }
};

}  // namespace pendula::inline PENDULA_TARGET
