#include "host/motion/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/motion/adaptive.hpp"
#include "host/motion/methods.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/tune/pilot/course.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {
namespace {

constexpr double most_outcome_steps = 1e6;  // beside an adaptive trace, which may need far fewer
constexpr double checked_time = 5;          // s
constexpr double promised_error = 1e-5;     // rad, and rad/s

double radians(const Precise& degrees) {
    return (degrees * Precise::pi() / 180).to_double();
}

// The largest difference between two runs of a pendulum, over angles and rates. NaN if either fails.
double largest_gap(const std::vector<Pose>& a, const std::vector<Pose>& b) {
    double largest = 0;
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (std::isnan(a[row].energy + b[row].energy)) return not_a_number;
        largest = std::max(largest, separation(a[row], b[row]));
    }
    return largest;
}

std::vector<Pose> opening_poses(TracePlan plan, double dt) {
    constexpr int count = 50;
    const double duration = std::min(plan.job.schedule.t_max, checked_time);
    plan.job.precision = Precision::f64;
    reschedule(plan.job, duration, dt);
    const auto trajectory = plan.trajectory();
    std::vector<Pose> poses;
    for (int i = 1; i <= count; ++i) poses.push_back(trajectory->at(duration * i / count));
    return poses;
}

// How sensitive a start is cannot be known beforehand, so halve the step until two runs agree. The finer run is then
// about 15 times better than their gap. Once the gap stops shrinking, rounding has taken over.
void refine_step(TracePlan& plan) {
    constexpr double most_checked_steps = 1e7;
    const double t_max = plan.job.schedule.t_max;
    double dt = plan.job.schedule.dt;
    const auto can_halve = [&] {
        return std::min(t_max, checked_time) / dt * 2 <= most_checked_steps && t_max / dt * 2 < most_steps;
    };
    double gap = infinity;
    std::vector<Pose> coarse = can_halve() ? opening_poses(plan, dt) : std::vector<Pose>{};
    while (can_halve() && gap > promised_error / 4) {
        std::vector<Pose> fine = opening_poses(plan, dt / 2);
        const double new_gap = largest_gap(coarse, fine);
        if (new_gap < 0.1 && new_gap > gap / 2) break;
        gap = std::isnan(new_gap) ? infinity : new_gap;
        dt /= 2;
        coarse = std::move(fine);
    }
    reschedule(plan.job, t_max, dt);
    if (gap > 4 * promised_error) {
        plan.warnings.emplace_back(
            (plan.method != nullptr ? std::string(plan.method->name) : "this motion is so fast or sensitive that RK4") +
            " cannot hold 1e-5 rad over the first 5 s");
    }
}

// The pixel's own start, integrated precisely through the prefix, and then the engines' steps.
class JoinedTrajectory final : public Trajectory {
  public:
    JoinedTrajectory(const TracePlan& plan, const Control& control)
        : joint_(plan.shared_prefix->steps * plan.job.schedule.dt),
          head_(plan.head(plan.start, control)),
          tail_(plan.model->dynamics(plan.setup)->replay(plan.job, head_->at(joint_).variables, without_events(plan))) {
    }

    Pose at(double time) override { return (time < joint_ ? head_ : tail_)->at(time); }

  private:
    static Prefix without_events(const TracePlan& plan) {
        Prefix prefix = plan.shared_prefix->view();
        prefix.events = 0;
        return prefix;
    }

    double joint_;  // s
    std::unique_ptr<Trajectory> head_, tail_;
};

// The measures take RK4's steps, which no pilot has tried here. Nothing unless halving them changes little.
std::optional<Outcome> converged_outcome(const TracePlan& plan, const Control& control) {
    Job job = plan.job;
    std::optional<Outcome> coarser;
    for (int tries = 0; tries < 4 && job.schedule.steps < most_outcome_steps; ++tries) {
        const Outcome outcome = run_on_cpu(job, {&plan.setup, 1}, control).outcome(0);
        const auto is_near = [](double a, double b) {
            return a == b || std::fabs(a - b) <= 1e-3 * (std::fabs(a) + std::fabs(b));
        };
        if (coarser && std::ranges::equal(outcome.values, coarser->values, is_near)) return outcome;
        coarser = outcome;
        reschedule(job, job.schedule.t_max, job.schedule.dt / 2);
    }
    return std::nullopt;
}

// What follows a typed system's event is often an escape.
void end_at_event_if_lost(TracePlan& plan) {
    const Schedule schedule = plan.job.schedule;
    if (measures().at(plan.job.measure).kind != ValueKind::event_time ||
        !std::isnan(plan.trajectory()->at(schedule.t_max).energy))
        return;
    const double end = (std::floor(plan.outcome()->values[0] / schedule.dt) + 2) * schedule.dt;
    if (end < schedule.t_max) reschedule(plan.job, end, schedule.dt);
}

Coordinates start_coordinates(const PendulumSettings& pendulum) {
    Coordinates start{};
    for (int slot = 0; slot < pendulum.model->variable_count(); ++slot) {
        const Precise& value = *pendulum.quantities[slot].value;
        start.at(slot) = pendulum.model->is_angle(slot) ? radians(value) : value.to_double();
    }
    return start;
}

}  // namespace

double separation(const Pose& a, const Pose& b) {
    if (std::isnan(a.energy + b.energy)) return not_a_number;
    double largest = 0;
    for (int i = 0; i < most_variables; ++i)
        largest = std::max(largest, std::fabs(a.variables.at(i) - b.variables.at(i)));
    return largest;
}

std::unique_ptr<Trajectory> TracePlan::trajectory(const Control& control) const {
    if (method != nullptr) return method->start(*this);
    if (is_adaptive) return adaptive_trajectory(*model, setup, start, job.schedule.t_max);
    if (shared_prefix) return std::make_unique<JoinedTrajectory>(*this, control);
    return model->dynamics(setup)->replay(job, start, {});
}

std::optional<Outcome> TracePlan::outcome(const Control& control) const {
    if (method != nullptr || !model->offers(measures().at(job.measure))) return std::nullopt;
    if (is_adaptive) return converged_outcome(*this, control);
    Results result;
    open_cpu_engine(1)->run(job, {.base = setup, .prefix = shared_prefix ? shared_prefix->view() : Prefix{}}, result,
                            control);
    return result.outcome(0);
}

TracePlan start_trace(const PendulumSettings& pendulum) {
    return {.setup = make_setup(pendulum), .start = start_coordinates(pendulum), .model = pendulum.model};
}

TracePlan plan_trace(const Recipe& recipe, const Method* method, double tolerance) {
    const Settings settings = settings_of(recipe.with_selected_start());
    if (method != nullptr) check_is_built_in(*settings.model, "a choice of method");
    if (method != nullptr && settings.precision == Precision::f32)
        throw InputError("@method {} runs in f64 only, got @precision f32", method->name);
    TracePlan plan = start_trace(settings);
    plan.method = method;
    plan.tolerance = tolerance;
    const Setup& setup = plan.setup;
    check_energy_is_kept(settings, setup);
    const Requirements requirements = requirements_of_start(settings, setup);
    plan.is_adaptive = plan.model->is_typed() && !settings.dt && settings.precision != Precision::f32;
    const Numerics automatic{
        std::max(first_guess(requirements).dt / 4, plan.is_adaptive ? settings.t_max / most_outcome_steps : 0),
        Precision::f64, "a trace promises 1e-5 rad"};
    plan.job = make_job(settings, setup, requirements, automatic, plan.warnings);
    if (method != nullptr) plan.warnings.clear();  // they speak of RK4
    if (!settings.dt && !plan.is_adaptive && (method == nullptr || !method->is_adaptive)) refine_step(plan);
    return plan;
}

Recipe recipe_of_pixel(const Plan& map, Pixel pixel) {
    Recipe start = map.recipe;
    start.unset("orbit");
    for (const auto& [axis, index] : {std::pair{&map.window.x, pixel.col}, std::pair{&map.window.y, pixel.row}}) {
        const Precise value = axis->pixel_center(index);
        start.set(axis->parameter->name, (axis->wraps() ? value.wrapped() : value).text(20));
    }
    return start;
}

Plan running_for(Plan map, double t_max) {
    const double dt = map.job.schedule.dt;
    map.recipe.set("t-max", fmt::format("{}", t_max));
    map.settings.t_max = t_max;
    map.job.settings.transient = map.job.settings.transient < t_max ? map.job.settings.transient : 0;
    if (t_max <= map.prefix_seconds() + dt) return with_steps(map, t_max, dt);
    reschedule(map.job, t_max, dt);
    return map;
}

TracePlan plan_point(const Plan& map, const Precise& x, const Precise& y) {
    Recipe start = map.recipe;
    start.set("select", x.text() + "," + y.text());
    TracePlan plan = start_trace(pendulum_of(start.with_selected_start()));
    const auto position = [](const Axis& axis, const Precise& value) {
        return axis.prefix_position(axis.position_of(value), axis.pixels);
    };
    plan.setup[slot::across] = position(map.window.x, x);
    plan.setup[slot::up] = position(map.window.y, y);
    plan.job = job_of_start(map.job, plan.setup);
    plan.shared_prefix = map.shared_prefix;
    plan.head = precise_head(map, x, y);
    return plan;
}

TracePlan plan_replay(const Plan& map, Pixel pixel) {
    const Size size = map.window.size();
    if (!Rect{0, 0, size.width, size.height}.contains(pixel)) {
        throw InputError("@pixel must lie in the map, from 0,0 to {},{}, got {},{}", size.width - 1, size.height - 1,
                         pixel.col, pixel.row);
    }
    const auto& [x, y] = map.window;
    const Setup setup = setup_at(map, pixel);
    TracePlan plan{setup,
                   start_coordinates(pendulum_of(recipe_of_pixel(map, pixel))),
                   map.settings.model,
                   job_of_start(map.job, setup),
                   map.warnings,
                   map.shared_prefix};
    if (map.shared_prefix) plan.head = precise_head(map, x.pixel_center(pixel.col), y.pixel_center(pixel.row));
    if (plan.model->is_typed()) end_at_event_if_lost(plan);
    return plan;
}

}  // namespace pendula
