// One pendulum on its way to an outcome: all that happens to it between steps. Both engines and the replay of a pixel
// go through this code, which is why they agree.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/interface/source.hpp"
#include "kernels/measures/stretch.hpp"
#include "kernels/models/damped.hpp"
#include "kernels/state/rk4.hpp"

namespace pendula::inline PENDULA_TARGET {

// CUDA 12.0 cannot compile such a test where it is used, so it has a name.
template <class State>
concept HasTwin = requires(State state) { state.twin; };

// Time is one of its numbers, which rounding would let drift.
template <class Model>
concept HasClock = requires { &Model::set_clock; };

template <class State, class Visitor>
HOST_DEVICE void for_each_pendulum(State& state, const Visitor& visit) {
    visit(state.arms);
    if constexpr (HasTwin<State>) visit(state.twin);
}

// Calls visit(number, role) in the order in which a state is stored as a list: the pendulums, then the tangent.
template <class State, class Visitor>
HOST_DEVICE void for_each_listed(State& state, const Visitor& visit) {
    UNROLLED for (int pass = 0; pass < 2; ++pass) {
        for_each_pendulum(state, [&](auto& arms) {
            for_each_number(arms, [&](auto& number, Role role) {
                if (is_change(role) == (pass == 1)) visit(number, role);
            });
        });
    }
}

// Makes the next step `ratio` times as long, by changing the unit of time.
template <class Measure>
HOST_DEVICE void shorten_step(Measure& measure, typename Measure::State& state, typename Measure::Real ratio) {
    measure.model.rescale_time(ratio);
    for_each_pendulum(state, [ratio](auto& arms) { rescale_rates(arms, ratio); });
    if constexpr (Measure::hooks.rescale_time) measure.rescale_time(ratio);
}

template <class Measure>
struct Lane {
    using Real = Measure::Real;
    using State = Measure::State;
    using Result = Measure::Result;

    Measure measure;
    State state;
    Measure::Auxiliary aux;
    Schedule schedule;
    std::uint32_t step;        // steps since the start, a prefix included
    std::uint32_t next_pause;  // the step after which `review` must run, alert or not

    // This and the next three return the sample's outcome once it is known.
    HOST_DEVICE std::optional<Result> start(const Setup& setup, const Prefix& prefix, const Job& job) {
        using Model = decltype(measure.model);
        using Builder = Model::template Builder<double>;
        schedule = schedule_of_start<Model>(setup, job);
        step = prefix.steps;
        if (const auto outcome = measure.start(state, aux, Builder(setup, schedule.dt / 2), task(job))) return outcome;
        return set_off(setup[slot::across], setup[slot::up], prefix, job);
    }

    // The rest of `start`, once the measure has started. The first two are the place in a prefix's window.
    HOST_DEVICE std::optional<Result> set_off([[maybe_unused]] double across, [[maybe_unused]] double up,
                                              const Prefix& prefix, const Job& job) {
        if constexpr (Measure::hooks.deep_zoom) {
            if (const auto outcome = prefix.steps > 0 ? skip_prefix(prefix, across, up) : std::nullopt) return outcome;
        }
        return pause(job);
    }

    // Looks at the step just taken, from `before` to `state`.
    HOST_DEVICE std::optional<Result> review(const State& before, bool alerted, const Job& job) {
        if (!alerted && step != next_pause) return std::nullopt;
        bool is_sound = true;
        for_each_pendulum(state, [&](const auto& arms) { is_sound = is_sound && all_sound(measure.model, arms); });
        if (!is_sound) return Result{job.settings.status_when_lost()};
        if constexpr (Measure::hooks.events) {
            if (const double share = alerted ? measure.locate(before, state, task(job)) : 2; share <= 1) {
                const double length = step == schedule.steps ? schedule.last_step : 1;
                return Result{Status::ok, {(step - 1 + share * length) * schedule.dt}};
            }
        }
        if (step == schedule.steps) return measure.result(state, aux, task(job));
        return step == next_pause ? pause(job) : std::nullopt;
    }

    // Runs alone until `last_step` at most, as a GPU thread does. A warp leaves the inner loop together, so that its
    // threads enter it together again after a false alert.
    HOST_DEVICE std::optional<Result> run_until(std::uint32_t last_step, const Job& job) {
        while (step < last_step) {
            const std::uint32_t stop = next_pause < last_step ? next_pause : last_step;
            State before;
            bool alerted = false;
            bool leave = false;
            while (!leave) {
                before = state;
                state = measure.step(before);
                leave = ++step == stop;
                if constexpr (Measure::hooks.events) {
                    alerted = raised_lanes(measure.alert(before, state)) != 0;
                    leave = any_in_warp(leave || alerted);
                }
            }
            if (const auto outcome = review(before, alerted, job)) return outcome;
        }
        return std::nullopt;
    }

    HOST_DEVICE Task task(const Job& job) const { return {schedule, job.settings}; }

  private:
    HOST_DEVICE std::optional<Result> skip_prefix(const Prefix& prefix, double across, double up) {
        const WindowPoint point(across, up);
        if constexpr (Measure::hooks.events) {
            if (const double time = first_borderline_event(prefix, point); time <= schedule.t_max)
                return Result{Status::ok, {time}};
        }
        const Surface* surface = prefix.surfaces;
        for_each_listed(state, [&](Real& number, Role) { number = Real(point.on(*surface++)); });
        if constexpr (Measure::hooks.tangent) aux.halvings = prefix.halvings;
        return std::nullopt;
    }

    HOST_DEVICE std::optional<Result> pause(const Job& job) {
        if constexpr (is_damped<decltype(measure.model)>) {
            for_each_pendulum(state, [](auto& arms) { settle(arms); });
        }
        if constexpr (HasClock<decltype(measure.model)>) {
            if ((step & (schedule.pause_every - 1)) == 0 && step > 0)
                for_each_pendulum(state, [&](auto& arms) { measure.model.set_clock(arms, step * schedule.dt); });
        }
        if constexpr (Measure::hooks.pause) {
            if (const auto outcome = measure.pause(state, aux, step, task(job))) return outcome;
        }

        next_pause = (step | (schedule.pause_every - 1)) + 1;
        pause_also_at(schedule.steps);
        if constexpr (Measure::hooks.extra_pause) pause_also_at(Measure::extra_pause(task(job)));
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
