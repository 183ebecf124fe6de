#include "host/trace.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/error.hpp"
#include "kernels/cpu/engine.hpp"

namespace pendula {
namespace {

constexpr double checked_time = 5;       // s
constexpr double promised_error = 1e-5;  // rad, and rad/s

double radians(const Precise& degrees) {
    return (degrees * Precise::pi() / 180).to_double();
}

// The largest difference between two runs of a pendulum, over angles and rates. NaN if either fails.
double largest_gap(const std::vector<Pose>& a, const std::vector<Pose>& b) {
    double largest = 0;
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (std::isnan(a[row].energy + b[row].energy)) return failed;
        for (std::size_t arm = 0; arm < 2; ++arm) {
            largest = std::max({largest, std::fabs(a[row].angles.at(arm) - b[row].angles.at(arm)),
                                std::fabs(a[row].rates.at(arm) - b[row].rates.at(arm))});
        }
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
    double gap = not_by_t_max;
    std::vector<Pose> coarse = can_halve() ? opening_poses(plan, dt) : std::vector<Pose>{};
    while (can_halve() && gap > promised_error / 4) {
        std::vector<Pose> fine = opening_poses(plan, dt / 2);
        const double new_gap = largest_gap(coarse, fine);
        if (new_gap < 0.1 && new_gap > gap / 2) break;
        gap = std::isnan(new_gap) ? not_by_t_max : new_gap;
        dt /= 2;
        coarse = std::move(fine);
    }
    reschedule(plan.job, t_max, dt);
    if (gap > 4 * promised_error) {
        plan.warnings.emplace_back(
            "this motion is too fast or too sensitive to be held to 1e-5 rad over its first 5 s");
    }
}

}  // namespace

std::unique_ptr<Trajectory> TracePlan::trajectory() const {
    return cpu_targets().front().replay(job, setup, angles);
}

double TracePlan::value(const Control& control) const {
    // A source sweeps two quantities; sweep the rates over the one value that each has.
    const std::vector<SweptValue> omega1{{setup.omega1, setup.omega1}};
    const std::vector<SweptValue> omega2{{setup.omega2, setup.omega2}};
    double result = 0;
    open_cpu_engine(1)->run(job,
                            {setup, sweep_over(parameter("omega1"), omega1), sweep_over(parameter("omega2"), omega2)},
                            {&result, 1}, control);
    return result;
}

TracePlan plan_trace(const Recipe& recipe) {
    TracePlan plan;
    plan.setup = make_setup(recipe);
    plan.angles = {radians(recipe.numbers("theta1")[0].precise()), radians(recipe.numbers("theta2")[0].precise())};

    const Demands demands = demands_of_pendulum(recipe.model(), plan.setup, seconds(recipe, "t-max", plan.setup));
    const Numerics automatic{choose_numerics(demands).dt / 4, Precision::f64, "a trace promises 1e-5 rad"};
    plan.job = make_job(recipe, plan.setup, demands, automatic, plan.warnings);
    if (recipe.is_auto("dt")) refine_step(plan);
    return plan;
}

TracePlan plan_replay(const Plan& map, Pixel pixel) {
    const Size size = map.window.size();
    if (pixel.col < 0 || pixel.col >= size.width || pixel.row < 0 || pixel.row >= size.height) {
        throw InputError("--pixel must lie in the map, from 0,0 to {},{}, got {},{}", size.width - 1, size.height - 1,
                         pixel.col, pixel.row);
    }
    TracePlan plan{map.setup, {}, map.job, map.warnings};
    std::array<Precise, 2> degrees{map.recipe.numbers("theta1")[0].precise(),
                                   map.recipe.numbers("theta2")[0].precise()};
    for (const auto& [axis, index] : {std::pair{&map.window.x, pixel.col}, std::pair{&map.window.y, pixel.row}}) {
        assign(plan.setup, sweep_over(*axis->parameter, axis->sweep(index, 1)), 0);
        if (axis->is_angle()) degrees.at(axis->parameter->name == "theta1" ? 0 : 1) = axis->pixel_center(index);
    }
    plan.angles = {radians(degrees[0].wrapped()), radians(degrees[1].wrapped())};
    return plan;
}

RowTimes::RowTimes(double t_max, double every) : t_max_(t_max), every_(every) {
    const double intervals = std::max(1.0, std::ceil(t_max / every * (1 - 1e-12)));
    if (intervals > 1e8) {
        throw InputError("--every {:g} gives {:.3g} rows in {:g} s; the limit is 1e8", every, intervals, t_max);
    }
    size_ = static_cast<std::size_t>(intervals) + 1;
}

double write_trace_csv(const TracePlan& plan, const RowTimes& times, const TextSink& sink, const Control& control) {
    const auto trajectory = plan.trajectory();
    const Schedule& schedule = plan.job.schedule;
    const double start_energy = trajectory->at(0).energy;
    double largest_change = 0;

    std::string text = "t_s,theta1_rad,theta2_rad,omega1_rad_s,omega2_rad_s,x1_m,y1_m,x2_m,y2_m,energy_j\n";
    const double stretch = 1e5 * schedule.dt;  // s, between reports
    double reported = 0;
    for (std::size_t row = 0; row < times.size(); ++row) {
        while (reported + stretch < times[row]) {
            reported += stretch;
            trajectory->at(reported);
            control.report(reported / schedule.t_max);
        }
        const Pose pose = trajectory->at(times[row]);
        if (std::isnan(pose.energy)) {
            throw std::runtime_error(fmt::format("the integration failed before t = {:g} s; a dt of {:g} s is too long",
                                                 times[row], schedule.dt));
        }
        largest_change = std::max(largest_change, std::fabs(pose.energy - start_energy));
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{:.15g},{},{},{},{},{},{},{},{},{}\n"), times[row],
                       pose.angles[0], pose.angles[1], pose.rates[0], pose.rates[1], pose.tips[0].x, pose.tips[0].y,
                       pose.tips[1].x, pose.tips[1].y, pose.energy);
        if (text.size() > 1 << 20) {
            sink(text);
            text.clear();
            control.report(times[row] / schedule.t_max);
        }
    }
    sink(text);
    return largest_change;
}

}  // namespace pendula
