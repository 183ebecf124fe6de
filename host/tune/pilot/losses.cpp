#include "host/tune/pilot/losses.hpp"

#include <algorithm>
#include <ranges>

#include "host/plan/job.hpp"
#include "host/plan/motion_survey.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {

namespace {

// An exponential escape can make a system ever stiffer, so that no step would follow it to the end.
bool runs_away(const SurveyedMotion& motion, const MotionScales& typical) {
    const auto is_far = [](const auto& sizes) { return std::get<0>(sizes) > 100 * std::get<1>(sizes); };
    return motion.is_soaring && std::ranges::any_of(std::views::zip(motion.sizes, typical.sizes), is_far);
}

}  // namespace

void explain_losses(Course& course, const Sample& sample, const Control& control) {
    constexpr int most_rounds = 8, most_surveyed_steps = 30000;
    const double t_max = course.settings.t_max;
    for (int round = 0; round < most_rounds; ++round) {
        const double dt = course.settings.dt.value_or(
            (course.may_lengthen ? coarsest_step(course.requirements) : course.job.schedule.dt) / 2);
        Job trial = course.job_for({dt, Precision::f64}, t_max);
        trial.settings.can_escape = false;
        const Results results = run_on_cpu(trial, sample.starts, control);
        if (std::ranges::count(results.statuses(), Status::cannot_exist) == std::ssize(sample.starts))
            check_start(*course.settings.model, sample.starts.front());

        // The last of a sample are its corners, where a parameter is at its most extreme.
        std::vector<Setup> lost;
        for (std::size_t i = results.count(); i-- > 0;) {
            if (results.status(i) == Status::failed) lost.push_back(sample.starts[i]);
        }
        if (lost.empty()) return;

        double safe_step = infinity;
        for (const SurveyedMotion& motion : survey_motions(trial, lost, most_surveyed_steps)) {
            if (motion.ending == Ending::escapes || runs_away(motion, course.settings.motion)) {
                course.job.settings.can_escape = true;
            } else if (motion.ending == Ending::goes_on) {
                const bool may_halve = motion.step < dt || t_max / dt < most_steps_for_a_few;
                if (may_halve) safe_step = std::min({safe_step, motion.step, dt / 2});
            }
        }
        if (safe_step == infinity || course.settings.dt) return;

        course.requirements.scales.fastest_rate *= dt / safe_step;
        const double guess = course.job.schedule.dt * safe_step / dt;
        check_is_not_too_stiff(t_max, guess);
        set_step(course.job, course.requirements, guess);
    }
}

}  // namespace pendula
