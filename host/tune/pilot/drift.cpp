#include "host/tune/pilot/drift.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pendula {
namespace {

// The hardest of these run first, since they turn most steps down at a small cost.
constexpr std::size_t hardest_count = 288, first_starts = 32;

// The share of the bound that these may reach. The worst start of a large map drifts up to three times as much as the
// worst of them, and a map of the drift itself would show that one.
constexpr double usual_margin = 0.6, margin_when_shown = 0.3;

const MeasureEntry& energy_error() {
    return *std::ranges::find(measures(), ValueKind::step_error, &MeasureEntry::kind);
}

}  // namespace

// A short run ranks the starts.
DriftTrial::DriftTrial(const Course& course, const Sample& sample, const Control& control) : course_(&course) {
    if (course.requirements.most_drift >= 1 || !course.settings.model->offers(energy_error())) return;
    std::vector<Setup> starts = sample.starts;
    const bool is_typed = course.settings.model->is_typed();
    std::erase_if(starts,
                  [&](const Setup& each) { return !is_typed && each[slot::g] == 0; });  // the drift's unit would be 0
    const double dt = coarsest_step(course.requirements) / 2;
    const Results early =
        run_on_cpu(job_for({.dt = dt, .precision = course.job.precision, .stretch = course.job.stretch.most},
                           std::min(course.settings.t_max, 256 * dt)),
                   starts, control);
    std::vector<std::size_t> order(starts.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t i) { return early.status(i) == Status::ok ? early.value(i) : infinity; });
    // A typed system may have singularities, and no step holds the few starts that graze one.
    if (is_typed) order.erase(order.begin(), order.begin() + std::ssize(order) / 50);
    order.resize(std::min(order.size(), hardest_count));
    for (const std::size_t i : order) hardest_.push_back(starts[i]);
}

Job DriftTrial::job_for(const Attempt& attempt, double t_max) const {
    Job job{.model = course_->job.model,
            .measure = energy_error().index,
            .precision = attempt.precision,
            .stretch = course_->job_for(attempt, t_max).stretch,
            .typed = course_->job.typed};
    if (job.typed != nullptr) job.schedule.pause_every = course_->job.schedule.pause_every;
    if (course_->job.measure == job.measure) job.settings = course_->job.settings;
    reschedule(job, t_max, attempt.dt);
    return job;
}

bool DriftTrial::passes(const Attempt& attempt, const Control& control) {
    const Requirements& requirements = course_->requirements;
    if (requirements.most_drift >= 1 || has_given_up_) return true;
    if (hardest_.empty()) return attempt.dt <= 1.01 * first_guess(requirements).dt;

    // The drift goes as dt⁵, give or take chance, so a gross failure rules out the next few steps too.
    Failure& latest = latest_failures_.at(std::to_underlying(attempt.precision));
    const double shrinkage = attempt.dt / latest.dt;
    if (latest.excess * square(square(shrinkage) * shrinkage) > 2) return false;

    const double margin = course_->settings.measure->kind == ValueKind::step_error ? margin_when_shown : usual_margin;
    const double most =
        margin * requirements.most_drift * requirements.scales.energy / requirements.scales.potential_range;
    constexpr double most_excess = 50;  // beyond it the motion has blown up, and no law holds
    const Job& job = course_->job;
    const bool may_escape = job.typed != nullptr && (job.settings.can_escape || job.measure != energy_error().index);
    double excess = 0;
    const std::size_t split = std::min(first_starts, hardest_.size());
    for (const std::span starts : {std::span(hardest_).first(split), std::span(hardest_).subspan(split)}) {
        if (excess > 1 || starts.empty()) break;
        const Results drifts = run_on_cpu(job_for(attempt, course_->settings.t_max), starts, control);
        for (std::size_t i = 0; i < drifts.count(); ++i) {
            // An escape tells nothing of the step. Nor does the way to one, where the energy's parts outgrow their sum.
            if (may_escape && !(drifts.value(i) < 1e3)) continue;
            excess = std::max(excess, std::fmin(drifts.value(i) / most, most_excess));
        }
    }
    if (excess > 1) latest = {attempt.dt, excess};
    return excess <= 1;
}

}  // namespace pendula
