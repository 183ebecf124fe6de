// Follows single pendulums on the scalar path.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "kernels/lane.hpp"
#include "kernels/numbers/dual.hpp"
#include "kernels/trajectory.hpp"

namespace pendula::inline PENDULA_TARGET {

// The measure that measures nothing.
template <class Model>
struct Motion {
    using Real = typename Model::Real;
    struct State {
        typename Model::template State<Real> arms;
    };
    struct Notes {};

    Model model;

    template <class Builder>
    std::optional<double> start(State& state, Notes& /*notes*/, const Builder& builder, const Job& /*job*/) {
        model = builder.model();
        state.arms = builder.start();
        return std::nullopt;
    }
    State step(const State& state) const { return {rk4_step(model, state.arms)}; }
    double result(const State& /*state*/, const Notes& /*notes*/, const Job& /*job*/) const { return 0; }
};

// `setup` with its start moved to where the arms are. `unit` is their unit of time, in seconds.
template <class Arms>
Setup restarted(Setup setup, const Arms& arms, double unit) {
    const auto assign = [unit](const auto& arm, double& cos, double& sin, double& omega) {
        const double reach = std::sqrt(square<double>(arm.direction.x) + square<double>(arm.direction.y));
        cos = arm.direction.x / reach;
        sin = arm.direction.y / reach;
        omega = arm.rate / unit;
    };
    assign(arms[0], setup.cos1, setup.sin1, setup.omega1);
    assign(arms[1], setup.cos2, setup.sin2, setup.omega2);
    return setup;
}

template <class Model>
class Replay final : public Trajectory {
  public:
    Replay(const Job& job, const Setup& setup, const std::array<double, 2>& angles)
        : job_(job), setup_(setup), checkpoint_every_(job.schedule.steps / most_checkpoints + shortest_stretch) {
        now_.lane.start(setup, job);
        now_.angles = angles;
        checkpoints_.push_back(now_);
    }

    Pose at(double time) override {
        const Schedule& schedule = job_.schedule;
        const double position = time / schedule.dt;
        std::uint32_t step = schedule.steps;
        if (time < schedule.t_max) step = static_cast<std::uint32_t>(std::fmin(position + on_step, step - 1.0));
        go_to(step);

        Lane<Motion<Model>> lane = now_.lane;
        double length = length_of(step + 1);
        if (const double share = position - step; share > on_step && time < schedule.t_max) {
            shorten_step(lane.measure, lane.state, Real(share / length));
            lane.state = lane.measure.step(lane.state);
            length = share;
        }
        return pose_of(lane, length * schedule.dt / 2);
    }

  private:
    using Real = typename Model::Real;
    static constexpr std::uint32_t most_checkpoints = 256;
    static constexpr std::uint32_t shortest_stretch = 256;  // steps
    static constexpr double on_step = 1e-9;                 // a time this near a step, in steps, is that step

    struct Moment {
        Lane<Motion<Model>> lane{};
        std::array<double, 2> angles{};  // good to a small part of a turn, which is enough to count turns
        bool has_failed = false;
    };

    double length_of(std::uint32_t step) const { return step >= job_.schedule.steps ? job_.schedule.last_step : 1; }

    static double unwrapped(const Direction<Real>& direction, double near) {
        const double angle = std::atan2(static_cast<double>(direction.y), static_cast<double>(direction.x));
        return angle + 2 * std::numbers::pi * std::round((near - angle) / (2 * std::numbers::pi));
    }

    void go_to(std::uint32_t step) {
        const std::size_t wanted = step / checkpoint_every_;
        const Moment& nearest = checkpoints_[wanted < checkpoints_.size() ? wanted : checkpoints_.size() - 1];
        if (now_.lane.step > step || now_.lane.step < nearest.lane.step) now_ = nearest;

        while (now_.lane.step < step && !now_.has_failed) {
            auto& arms = now_.lane.state.arms;
            const auto before = arms;
            now_.has_failed = std::isnan(now_.lane.run_until(now_.lane.step + 1, job_).value_or(0));
            for (std::size_t i = 0; i < arms.size(); ++i) {
                now_.angles[i] += before[i].rate + arms[i].rate;
                if (now_.lane.step % 64 == 0) now_.angles[i] = unwrapped(arms[i].direction, now_.angles[i]);
            }
            if (now_.lane.step == checkpoints_.size() * checkpoint_every_) checkpoints_.push_back(now_);
        }
    }

    Pose pose_of(const Lane<Motion<Model>>& lane, double unit) const {
        const auto& arms = lane.state.arms;
        if (now_.has_failed || !all_sound(lane.measure.model, arms)) {
            return {{failed, failed}, {failed, failed}, {Point{failed, failed}, Point{failed, failed}}, failed};
        }
        const Setup here = restarted(setup_, arms, unit);
        const typename Model::template Builder<double> builder(here, unit);
        return {.angles = {unwrapped(arms[0].direction, now_.angles[0]), unwrapped(arms[1].direction, now_.angles[1])},
                .rates = {here.omega1, here.omega2},
                .tips = builder.tips(),
                .energy = builder.start_energy()};
    }

    Job job_;
    Setup setup_;
    std::uint32_t checkpoint_every_;
    Moment now_;
    std::vector<Moment> checkpoints_;
};

// Moves a pendulum and its tangents on by `steps` steps of `dt` seconds.
template <class Model>
void carry_tangents(Setup& setup, TangentBasis& basis, double dt, std::uint32_t steps) {
    const double unit = dt / 2;
    const typename Model::template Builder<double> builder(setup, unit);
    const Model model = builder.model();
    const auto start = builder.start();
    auto end = start;
    for (Tangent& tangent : basis) {
        typename Model::template State<Dual<double>> arms;
        for (std::size_t i = 0; i < arms.size(); ++i)
            arms[i] = with_tangent(start[i], tangent[i], unit * tangent[2 + i]);
        for (std::uint32_t step = 0; step < steps; ++step) arms = rk4_step(model, arms);
        for (std::size_t i = 0; i < arms.size(); ++i) {
            tangent[i] = all_sound(model, arms) ? arms[i].direction.turn : failed;
            tangent[2 + i] = arms[i].rate.change / unit;
            end[i] = plain_arm(arms[i]);
        }
    }
    setup = restarted(setup, end, unit);
}

}  // namespace pendula::inline PENDULA_TARGET
