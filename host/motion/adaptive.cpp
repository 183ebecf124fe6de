#include "host/motion/adaptive.hpp"

#include <algorithm>
#include <boost/numeric/odeint/stepper/runge_kutta_cash_karp54.hpp>
#include <cmath>
#include <optional>

#include "host/motion/stiff_stepper.hpp"
#include "host/plan/motion_survey.hpp"
#include "host/system/proofs.hpp"

namespace pendula {
namespace {

// Dry friction can stick, and would then chatter at any step. As a steep slope it is merely stiff.
Tape slopes_of(const ModelEntry& model, const Setup& setup, double t_max) {
    const Tape& slopes = model.equations->slopes;
    if (!slopes.uses({Op::sign})) return slopes;
    return with_jumps_smoothed(slopes,
                               typical_scales({.schedule = {t_max}, .typed = model.equations}, {&setup, 1}).sizes);
}

class AdaptiveTrajectory final : public Trajectory {
  public:
    AdaptiveTrajectory(const ModelEntry& model, const Setup& setup, const Coordinates& start, double t_max)
        : model_(&model),
          setup_(setup),
          dynamics_(model.dynamics(setup)),
          start_(start),
          t_max_(t_max),
          formulas_(slopes_of(model, setup, t_max)),
          slopes_(formulas_, setup),
          has_jumps_(may_jump(model.equations->slopes)),
          longest_step_(t_max / (may_hide_a_pulse(formulas_) ? 16384 : 50)),
          now_{.state = start, .dt = 1e-6 * t_max},
          checkpoints_{now_} {}

    Pose at(double time) override {
        time = std::min(time, t_max_);
        const Moment& nearest = *std::prev(std::ranges::upper_bound(checkpoints_, time, {}, &Moment::time));
        if (time < now_.time || now_.time < nearest.time) {
            now_ = nearest;
            next_.reset();
        }
        while (now_.time < time) {
            if (!next_) next_ = after(now_);
            if (!next_) return dynamics_->pose(lost(), time);
            if (next_->time > time)
                return dynamics_->pose(stepped(now_, time - now_.time, next_->is_stiff).state, time);
            now_ = *std::exchange(next_, std::nullopt);
            if (now_.steps == checkpoints_.size() * checkpoint_every) checkpoints_.push_back(now_);
        }
        return dynamics_->pose(now_.state, time);
    }

  private:
    static constexpr std::size_t checkpoint_every = 256, trial_every = 128, most_steps = 100'000'000;

    struct Moment {
        Coordinates state;
        double time = 0, dt;    // the step to try next
        bool is_stiff = false;  // the step that led here
        std::size_t steps = 0;
    };

    struct Attempt {
        Coordinates state;
        double error;  // as a share of the tolerance
    };

    static Coordinates lost() {
        Coordinates state;
        state.fill(not_a_number);
        return state;
    }

    Attempt stepped(const Moment& from, double dt, bool is_stiff) {
        Coordinates state = from.state, errors{};
        if (is_stiff) {
            if (!stiff_) stiff_.emplace(formulas_, setup_);
            stiff_->step(state, from.time, dt, errors);
        } else {
            const auto system = [this](const Coordinates& at, Coordinates& slope, double time) {
                slope = {};
                std::ranges::copy(slopes_(at, time), slope.begin());
            };
            explicit_.do_step(system, state, from.time, dt, errors);
        }

        // Each variable is held to a share of itself, down to where the others' rounding may be all that it has.
        const double tolerance = is_stiff ? 1e-10 : 1e-12;
        double largest = 1e-280, error = 0;
        for (const double value : state) largest = std::max(largest, std::fabs(value));
        for (int i = 0; i < model_->variable_count(); ++i) {
            const double floor = 1e-4 * (start_[i] != 0 ? std::min(largest, std::fabs(start_[i])) : largest);
            const double size = std::max(std::fabs(state[i]), std::fabs(from.state[i]));
            if (!std::isfinite(errors[i] + state[i])) return {state, infinity};
            error = std::max(error, std::fabs(errors[i]) /
                                        (tolerance * (floor + (model_->is_angle(i) ? std::min(size, 10.0) : size))));
        }
        return {state, error};
    }

    // Nothing where the motion ends: the step then shrinks until time stands still.
    std::optional<Moment> after(const Moment& from) {
        Moment next = from;
        if (++next.steps > most_steps) return std::nullopt;

        // An implicit step costs as much as some ten explicit ones.
        if (next.steps % trial_every == 0) {
            const double other_dt = from.is_stiff ? from.dt / 4 : 16 * from.dt;
            if (other_dt <= std::min(longest_step_, t_max_ - from.time) &&
                stepped(from, other_dt, !from.is_stiff).error <= 1) {
                next.is_stiff = !from.is_stiff;
                next.dt = other_dt;
            }
        }

        // At a jump, or where a variable starts as a high power of time, no step meets a relative tolerance.
        const double shortest = from.time == 0 ? 1e-30 * t_max_ : has_jumps_ ? 1e-14 * from.time : 0;
        while (true) {
            const double dt = std::min(std::max(next.dt, shortest), t_max_ - from.time);
            const auto [state, error] = stepped(from, dt, next.is_stiff);
            next.dt = std::min(longest_step_, dt * std::clamp(0.85 * std::pow(error, -0.2), 0.1, 4.0));
            if (error <= 1 || (dt <= shortest && std::isfinite(error))) {
                next.state = state;
                next.time = dt == t_max_ - from.time ? t_max_ : from.time + dt;
                return next.time > from.time ? std::optional(next) : std::nullopt;
            }
            if (dt <= std::max(shortest, 1e-16 * from.time)) return std::nullopt;
        }
    }

    const ModelEntry* model_;
    Setup setup_;
    std::unique_ptr<Dynamics> dynamics_;
    Coordinates start_;
    double t_max_;
    Tape formulas_;
    Evaluator slopes_;
    bool has_jumps_;
    double longest_step_;

    boost::numeric::odeint::runge_kutta_cash_karp54<Coordinates> explicit_;
    std::optional<StiffStepper> stiff_;

    Moment now_;
    std::optional<Moment> next_;
    std::vector<Moment> checkpoints_;
};

}  // namespace

std::unique_ptr<Trajectory> adaptive_trajectory(const ModelEntry& model, const Setup& setup, const Coordinates& start,
                                                double t_max) {
    return std::make_unique<AdaptiveTrajectory>(model, setup, start, t_max);
}

}  // namespace pendula
