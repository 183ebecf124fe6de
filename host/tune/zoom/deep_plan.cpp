#include "host/tune/zoom/deep_plan.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"
#include "host/tune/zoom/flow_spec.hpp"

namespace pendula {
namespace {

PrefixSearch explore_prefix(const Draft& plan, int level, const Control& control) {
    const Requirements requirements = plan.requirements();
    const FlowSpec center = flow_spec_at(plan, plan.window.x.center, plan.window.y.center);
    const auto spec_at = [center, window = plan.sampled_window()](double across, double up) {
        FlowSpec spec = center;
        assign(spec, *window.x.parameter, window.x.value_across(across));
        assign(spec, *window.y.parameter, window.y.value_across(up));
        return spec;
    };
    return {spec_at, pace_of(center, requirements), requirements.span, level, control};
}

}  // namespace

WindowPrefixes::WindowPrefixes(Draft draft, const Control& control) : draft_(std::move(draft)) {
    draft_.window = draft_.sampled_window();
    searches_.push_back(explore_prefix(draft_, 0, control));
}

int WindowPrefixes::most() const {
    return std::isinf(searches_.front().growth()) ? 0 : 2;
}

const PrefixSearch& WindowPrefixes::search(int level, const Control& control) {
    while (std::ssize(searches_) <= level)
        searches_.push_back(explore_prefix(draft_, std::ssize(searches_), {control.stop}));
    return searches_[level];
}

// The steps are those of the whole run, so that a shorter trial has the same prefix.
const SharedPrefix& WindowPrefixes::prefix(int level, const Schedule& schedule, const Control& control) {
    const std::pair key{level, schedule.dt};
    if (ends_.contains(key)) return ends_.at(key);
    Job whole_run = draft_.job;
    reschedule(whole_run, draft_.settings.t_max, schedule.dt);
    return ends_[key] = search(level, control).handed_over(whole_run.schedule);
}

Requirements WindowPrefixes::requirements_left() const {
    const Requirements requirements = draft_.requirements();
    const double distance =
        distance_from_equilibrium(*draft_.settings.model, draft_.window, draft_.setup, requirements);
    return after_growth(requirements, std::max(searches_.front().growth(), 1 / distance));
}

bool WindowPrefixes::needs_f64() const {
    const bool would_underflow = distance_from_equilibrium(*draft_.settings.model, draft_.window, draft_.setup,
                                                           requirements_left()) < 1e-9;  // f32's squares
    // When the prefix runs to t_max, the pixels' states are still so close together that f32 would round them to one.
    const bool ends_close = draft_.settings.measure->kind == ValueKind::state && most() == 0;
    return would_underflow || ends_close;
}

std::string WindowPrefixes::problem() const {
    const double shortfall = finest_shift / requirements_left().shift;
    if (shortfall <= 1) return "";
    const Requirements requirements = draft_.requirements();
    return too_narrow(draft_, shortfall,
                      requirements.shift < 1e-9 * requirements.span
                          ? "deep zoom needs a window that is about as narrow on both axes"
                      : draft_.settings.model->is_typed()
                          ? "its motions cannot be interpolated here, as near a singularity or an escape"
                          : "an arm lingers at the top here, where rounding decides its fate");
}

bool nothing_can_flip(const Draft& draft) {
    if (!draft.settings.has_barrier()) return false;
    Plan plan(draft);
    plan.window = draft.sampled_window().at_size({32, 32});
    reschedule(plan.job, plan.job.schedule.dt, plan.job.schedule.dt);
    return std::ranges::all_of(render_field(plan, *open_cpu_engine(1)).statuses(),
                               [](Status status) { return status == Status::cannot_flip; });
}

void attach(Draft& draft, SharedPrefix prefix) {
    draft.window.x.portion = draft.window.y.portion = {};
    if (prefix.steps == 0) return draft.shared_prefix.reset();
    draft.shared_prefix = std::make_shared<const SharedPrefix>(std::move(prefix));
    draft.mirror = {};  // interpolation does not round symmetrically
}

Plan with_steps(Plan plan, double t_max, double dt, int level, const Control& control) {
    reschedule(plan.job, t_max, dt);
    if (plan.shared_prefix) attach(plan, explore_prefix(plan, level, control).handed_over(plan.job.schedule));
    return plan;
}

}  // namespace pendula
