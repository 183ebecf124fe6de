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

// With a prefix, it answers for times from the prefix's end on.
template <class Model>
class Replay final : public Trajectory {
  public:
    Replay(const Job& job, const Setup& setup, const Prefix& prefix, const Coordinates& start,
           std::unique_ptr<Dynamics> dynamics)
        : job_(job),
          first_step_(prefix.steps),
          checkpoint_every_(job.schedule.steps / most_checkpoints + shortest_stretch),
          dynamics_(std::move(dynamics)) {
        now_.lane.start(setup, prefix, job);
        now_.near = start;
        checkpoints_.push_back(now_);
    }

    Pose at(double time) override {
        const Schedule& schedule = now_.lane.schedule;
        const double position = std::fmax(time / schedule.dt, first_step_);
        std::uint32_t step = schedule.steps;
        if (time < schedule.t_max) step = static_cast<std::uint32_t>(std::fmin(position + on_step, step - 1.0));
        go_to(step);

        auto state = now_.lane.state;
        double length = step + 1 >= schedule.steps ? schedule.last_step : 1;
        if (const double share = position - step; share > on_step && time < schedule.t_max) {
            state = now_.lane.measure.side_step(state, share / length);
            length = share;
        }
        if (now_.has_failed || !all_sound(now_.lane.measure.model, state.arms)) {
            Coordinates lost;
            lost.fill(not_a_number);
            return dynamics_->pose(lost);
        }
        return dynamics_->pose(variables_of<Model>(state.arms, now_.near, length * schedule.dt / 2));
    }

  private:
    static constexpr std::uint32_t most_checkpoints = 256;
    static constexpr std::uint32_t shortest_stretch = 256;  // steps
    static constexpr double on_step = 1e-9;                 // a time this near a step, in steps, is that step

    struct Moment {
        Lane<Motion<Model>> lane{};
        Coordinates near{};  // good to a small part of a turn, which is enough to count turns
        bool has_failed = false;
    };

    void go_to(std::uint32_t step) {
        const std::size_t wanted = (step - first_step_) / checkpoint_every_;
        const Moment& nearest = checkpoints_[wanted < checkpoints_.size() ? wanted : checkpoints_.size() - 1];
        if (now_.lane.step > step || now_.lane.step < nearest.lane.step) now_ = nearest;

        while (now_.lane.step < step && !now_.has_failed) {
            const auto before = now_.lane.state.arms;
            const auto outcome = now_.lane.run_until(now_.lane.step + 1, job_);
            now_.has_failed = outcome && outcome->status == Status::failed;
            count_turns(before, now_.lane.state.arms);
            if (now_.lane.step - first_step_ == checkpoints_.size() * checkpoint_every_) checkpoints_.push_back(now_);
        }
    }

    // In a plane the rates add up to the angle, so an arc tangent is seldom needed.
    template <class Arms>
    void count_turns(const Arms& before, const Arms& after) {
        if constexpr (std::is_floating_point_v<decltype(after[0].rate)>) {
            for (int i = 0; i < Model::layout().arms; ++i)
                now_.near[Model::layout().theta(i)] += before[i].rate + after[i].rate;
            if (now_.lane.step % 64 != 0) return;
        }
        now_.near = variables_of<Model>(after, now_.near, now_.lane.schedule.dt / 2);
    }

    Job job_;
    std::uint32_t first_step_;
    std::uint32_t checkpoint_every_;
    std::unique_ptr<Dynamics> dynamics_;
    Moment now_;
    std::vector<Moment> checkpoints_;
};

}  // namespace pendula::inline PENDULA_TARGET
