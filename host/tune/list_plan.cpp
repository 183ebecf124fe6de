#include "host/tune/list_plan.hpp"

#include <algorithm>

#include "host/tune/pilot/pilot.hpp"

namespace pendula {
namespace {

// A small table gets at least the numerics that the rules give for a shift of 1e-9 rad. That costs well under a second,
// and a row's value then hardly depends on the rows around it.
std::optional<Numerics> fine_numerics(const StartList& list, Requirements requirements) {
    constexpr double affordable_steps = 2e8;
    if (list.settings().dt || list.settings().precision) return std::nullopt;
    requirements.shift = std::min(requirements.shift, 1e-9);
    Numerics fine = first_guess(requirements);
    const double rows =
        static_cast<double>(list.rows()) + (list.settings().model->is_typed() ? 32 : 0);  // and its pilot
    if (rows * requirements.t_max / fine.dt > affordable_steps) return std::nullopt;
    return fine;
}

}  // namespace

ListPlan plan_list(const StartList& list, const Control& control) {
    const Settings& settings = list.settings();
    const Requirements requirements = list.requirements();
    ListPlan plan;
    if (requirements.shift < finest_shift)
        plan.warnings.emplace_back("some starts are so close together that rounding decides how they part");

    const std::optional<Numerics> fine = fine_numerics(list, requirements);
    plan.job = make_piloted_job(settings, list.extreme(), requirements, fine.value_or(first_guess(requirements)),
                                plan.warnings);
    if (!needs_pilot(settings, requirements)) return plan;

    Course course{settings, list.sample(1).starts.front(), requirements, plan.job};
    course.may_lengthen = !fine;
    if (fine) course.settings.precision = plan.job.precision;
    const auto sampler = [&](int count) { return list.sample(count); };
    if (const auto verdict = run_pilot(course, static_cast<double>(list.rows()), sampler, plan.warnings, control)) {
        plan.job = verdict->job;
        plan.pilot = verdict->report;
    }
    if (plan.pilot) warn_if_broken(*plan.pilot, settings, plan.warnings);
    return plan;
}

}  // namespace pendula
