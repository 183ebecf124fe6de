#include "host/motion/compare.hpp"

#include <cmath>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"
#include "host/motion/methods.hpp"
#include "host/motion/precise_trajectory.hpp"
#include "host/tune/zoom/flow_spec.hpp"

namespace pendula {
namespace {

constexpr int compared_times = 200;
constexpr int rungs = 8;
constexpr double most_compared_steps = 1e6;  // of the usual length

// `energy_scale` is in joules; a method that is off by that much has blown up.
Trial run_trial(const TracePlan& plan, const std::vector<Pose>& reference, double energy_scale) {
    const double t_max = plan.job.schedule.t_max;
    Trial trial{.method = plan.method != nullptr ? plan.method->name : "engine"};
    if (plan.method != nullptr && plan.method->is_adaptive) {
        trial.tolerance = plan.tolerance;
    } else {
        trial.dt = plan.job.schedule.dt;
    }

    // The work is that of a plain run, without the side steps to the compared times.
    const std::unique_ptr<Trajectory> plain = plan.trajectory();
    const Stopwatch stopwatch;
    plain->at(t_max);
    trial.seconds = stopwatch.seconds();
    const auto* counted = dynamic_cast<const CountingTrajectory*>(plain.get());
    trial.evaluations = counted != nullptr ? counted->evaluations : std::uint64_t{4} * plan.job.schedule.steps;

    double error = 0, largest = 0, sum_of_squares = 0, drift = 0;
    for (int row = 1; row <= compared_times; ++row) {
        const Pose pose = plain->at(t_max * row / compared_times);
        const Pose& truth = reference[row - 1];
        trial.has_failed = !(std::fabs(pose.energy - truth.energy) <= energy_scale);
        if (trial.has_failed) return trial;
        error = separation(pose, truth);
        largest = std::max(largest, error);
        sum_of_squares += error * error;
        drift = std::max(drift, std::fabs(pose.energy - truth.energy));
    }
    trial.final_error = error;
    trial.largest_error = largest;
    trial.rms_error = std::sqrt(sum_of_squares / compared_times);
    trial.energy_drift = drift;
    return trial;
}

}  // namespace

std::vector<Trial> compare_methods(const Recipe& recipe, const Control& control) {
    check_is_built_in(recipe.model(), "a comparison of methods");
    const Settings settings = settings_of(recipe.with_selected_start());
    TracePlan plan = start_trace(settings);
    const Setup& setup = plan.setup;
    const double t_max = settings.t_max;
    const Requirements requirements = requirements_of_pendulum(*plan.model, setup, t_max);
    const double usual_step = widest_step(requirements);
    if (t_max / usual_step > most_compared_steps) {
        throw InputError("@t-max must be at most {:.3g} for a comparison of this pendulum, got {:g}",
                         most_compared_steps * usual_step, t_max);
    }
    plan.job = make_job(settings, setup, requirements, {usual_step, Precision::f64, ""}, plan.warnings);
    plan.job.precision = Precision::f64;
    const double given_step = plan.job.schedule.dt;

    Job plain_flow = plan.job;
    plain_flow.measure = plan.model->usual_measure().index;
    const FlowSpec spec = make_flow_spec(settings, plain_flow, setup, requirements);
    const auto precise = precise_trajectory(*plan.model, spec, pace_of(spec, requirements), plan.start, t_max, 1e-24,
                                            control.part(0, 0.1));
    std::vector<Pose> reference;
    for (int row = 1; row <= compared_times; ++row) reference.push_back(precise->at(t_max * row / compared_times));

    std::vector<const Method*> contenders;
    for (const Method& method : methods()) {
        if (plan.model->keeps_energy || method.name != "gauss") contenders.push_back(&method);
    }
    contenders.push_back(nullptr);
    std::vector<Trial> trials;
    const int tries = settings.dt ? 1 : rungs;
    for (const Method* method : contenders) {
        for (int rung = 0; rung < tries; ++rung) {
            control.report(0.1 +
                           0.9 * static_cast<double>(trials.size()) / static_cast<double>(contenders.size() * tries));
            plan.method = method;
            if (tries > 1) plan.tolerance = std::pow(10.0, -3 - 1.5 * rung);
            reschedule(plan.job, t_max, tries > 1 ? std::ldexp(usual_step, 3 - rung) : given_step);
            trials.push_back(run_trial(plan, reference, requirements.scales.energy));
        }
    }
    return trials;
}

}  // namespace pendula
