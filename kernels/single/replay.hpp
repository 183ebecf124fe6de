// Follows one pendulum on the scalar path, through the very steps that an engine takes for the same job and sample.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/interface/trajectory.hpp"
#include "kernels/measures/energy_keeper.hpp"
#include "kernels/measures/final_state.hpp"
#include "kernels/single/chart.hpp"

namespace pendula::inline PENDULA_TARGET {

// A pendulum on its own, whose steps are compiled once for all who follow it.
template <class Model>
struct Motion : FinalState<Model> {
    using typename FinalState<Model>::Real;
    using typename FinalState<Model>::State;
    using typename FinalState<Model>::Result;

    static constexpr Hooks hooks{.pause = can_restore_energy<Model>, .deep_zoom = true};

    struct Auxiliary : FinalState<Model>::Auxiliary {
        EnergyKeeper<Model> keeper;
    };

    template <class Builder>
    std::optional<Result> start(State& state, Auxiliary& aux, const Builder& builder, const Task& task) {
        if constexpr (hooks.pause) aux.keeper.start(builder, task);
        return FinalState<Model>::start(state, aux, builder, task);
    }

    std::optional<Result> pause(State& state, Auxiliary& aux, std::uint32_t step, const Task& task) const {
        aux.keeper.restore(state.arms, step, task);
        return std::nullopt;
    }

    [[gnu::noinline]] State step(const State& state) const { return FinalState<Model>::step(state); }

    // The state a share of a step later.
    State side_step(State state, double share) const {
        Motion shortened = *this;
        shorten_step(shortened, state, Real(share));
        return shortened.step(state);
    }
};

// A built-in pendulum at one of its steps.
template <class Model>
class ArmsMoment {
  public:
    ArmsMoment(const Job& job, const Setup& setup, const Prefix& prefix, const Coordinates& near) : near_(near) {
        lane_.start(setup, prefix, job);
    }

    const Schedule& schedule() const { return lane_.schedule; }
    std::uint32_t step() const { return lane_.step; }

    bool advance(const Job& job) {
        const auto before = lane_.state.arms;
        const auto outcome = lane_.run_until(lane_.step + 1, job);
        count_turns(before, lane_.state.arms);
        return !outcome || outcome->status != Status::failed;
    }

    std::optional<Coordinates> variables_after(double share, double length) const {
        const auto state = share > 0 ? lane_.measure.side_step(lane_.state, share / length) : lane_.state;
        if (!all_sound(lane_.measure.model, state.arms)) return std::nullopt;
        return variables_of<Model>(state.arms, near_, (share > 0 ? share : length) * lane_.schedule.dt / 2);
    }

  private:
    // In a plane the rates add up to the angle, so an arc tangent is seldom needed.
    template <class Arms>
    void count_turns(const Arms& before, const Arms& after) {
        if constexpr (std::is_floating_point_v<decltype(after[0].rate)>) {
            for (int i = 0; i < Model::layout().arms; ++i)
                near_[Model::layout().theta(i)] += before[i].rate + after[i].rate;
            if (lane_.step % 64 != 0) return;
        }
        near_ = variables_of<Model>(after, near_, lane_.schedule.dt / 2);
    }

    Lane<Motion<Model>> lane_{};
    Coordinates near_;  // good to a small part of a turn, which is enough to count turns
};

// With a prefix, it answers for times from the prefix's end on. A `Moment` has its `schedule` and `step`, and:
//
//     advance(job)                      takes the next step; false when that fails
//     variables_after(share, length)    by a side step. Both are shares of dt, and the second is the next step's.
template <class Moment>
class Replay final : public Trajectory {
  public:
    Replay(const Job& job, Moment start, std::unique_ptr<Dynamics> dynamics)
        : job_(job),
          first_step_(start.step()),
          checkpoint_every_(job.schedule.steps / most_checkpoints + shortest_stretch),
          dynamics_(std::move(dynamics)),
          now_(std::move(start)),
          checkpoints_{now_} {}

    Pose at(double time) override {
        const Schedule schedule = now_.schedule();
        const double position = std::fmax(time / schedule.dt, first_step_);
        std::uint32_t step = schedule.steps;
        if (time < schedule.t_max) step = static_cast<std::uint32_t>(std::fmin(position + on_step, step - 1.0));

        const double share = position - step > on_step && time < schedule.t_max ? position - step : 0;
        const double length = step + 1 >= schedule.steps ? schedule.last_step : 1;
        const std::optional<Coordinates> variables = go_to(step) ? now_.variables_after(share, length) : std::nullopt;
        Coordinates lost;
        lost.fill(not_a_number);
        return dynamics_->pose(variables.value_or(lost), time);
    }

  private:
    static constexpr std::uint32_t most_checkpoints = 256;
    static constexpr std::uint32_t shortest_stretch = 256;  // steps
    static constexpr double on_step = 1e-9;                 // a time this near a step, in steps, is that step

    // False when the integration fails before then.
    bool go_to(std::uint32_t step) {
        if (step >= failed_at_) return false;
        const std::size_t wanted = (step - first_step_) / checkpoint_every_;
        const Moment& nearest = checkpoints_[wanted < checkpoints_.size() ? wanted : checkpoints_.size() - 1];
        if (now_.step() > step || now_.step() < nearest.step()) now_ = nearest;
        while (now_.step() < step) {
            if (!now_.advance(job_)) {
                failed_at_ = now_.step();
                return false;
            }
            if (now_.step() - first_step_ == checkpoints_.size() * checkpoint_every_) checkpoints_.push_back(now_);
        }
        return true;
    }

    Job job_;
    std::uint32_t first_step_;
    std::uint32_t checkpoint_every_;
    std::uint32_t failed_at_ = ~0U;  // a step
    std::unique_ptr<Dynamics> dynamics_;
    Moment now_;
    std::vector<Moment> checkpoints_;
};

}  // namespace pendula::inline PENDULA_TARGET
