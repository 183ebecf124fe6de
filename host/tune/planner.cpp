#include "host/tune/planner.hpp"

#include "host/base/error.hpp"
#include "host/tune/pilot/pilot.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {

// A recipe of format 1 records the step and the precision of a narrow window, but not its prefix.
Planner::Planner(const Recipe& recipe, const Control& control)
    : draft_(draft_plan(recipe)), requirements_(draft_.requirements()) {
    const Resolved& resolved = *draft_.recipe.resolved;
    if (!resolved.has_whole_plan() && draft_.wants_prefix()) {
        requirements_ = after_growth(requirements_, 1 / requirements_.span);
        if (!nothing_can_flip(draft_)) prefixes_ = std::make_shared<WindowPrefixes>(draft_, control);
    }
    if (prefixes_) {
        requirements_ = prefixes_->requirements_left();
        if (const std::string problem = prefixes_->problem(); !problem.empty()) {
            if (!resolved.numerics) throw InputError("{}", problem);
            draft_.warnings.push_back(problem);  // what a user has stored must open
        }
    }
    guess_ = pendula::first_guess(requirements_);
    if (prefixes_ && prefixes_->needs_f64()) guess_.precision = Precision::f64;
}

Plan Planner::first_guess() const {
    Plan plan(draft_);
    if (draft_.recipe.resolved->has_whole_plan()) return plan;
    if (!draft_.settings.dt) {
        plan.set_numerics(requirements_, guess_, draft_.recipe.resolved->numerics);
        plan.warnings = draft_.warnings;  // the draft has given any that are due
    }
    if (prefixes_) attach(plan, prefixes_->prefix(0, plan.job.schedule, {}));
    return plan;
}

Plan Planner::finished(const Control& control) const {
    Plan plan = first_guess();
    const Resolved& stored = *draft_.recipe.resolved;
    if (!stored.has_whole_plan()) {
        Course course{plan.settings, plan.setup, requirements_, plan.job, prefixes_.get()};
        if (stored.numerics && !plan.settings.dt) course.settings.dt = plan.job.schedule.dt;
        if (prefixes_ && prefixes_->needs_f64()) course.settings.precision = plan.job.precision;

        const auto sampler = [&](int count) { return sample_of(plan.sampled_window(), plan.setup, count); };
        if (const auto verdict = needs_pilot(plan.settings, requirements_)
                                     ? run_pilot(course, plan.window.size().pixels(), sampler, plan.warnings, control)
                                     : std::nullopt) {
            plan.job = verdict->job;
            plan.mirror = draft_.mirror;
            if (prefixes_) attach(plan, prefixes_->prefix(verdict->prefix_level, plan.job.schedule, control));
            plan.recipe.resolved->pilot = verdict->report;
        }
        plan.recipe.resolved->numerics = plan.numerics();
    }
    if (const std::optional<PilotReport> report = plan.recipe.resolved->pilot)
        warn_if_broken(*report, plan.settings, plan.warnings);
    return plan;
}

Plan make_plan(const Recipe& recipe, const Control& control) {
    return Planner(recipe, control.part(0, 0.3)).finished(control.part(0.3, 0.7));
}

}  // namespace pendula
