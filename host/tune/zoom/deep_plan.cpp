#include "host/tune/zoom/deep_plan.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"
#include "host/tune/zoom/flow_spec.hpp"
#include "host/tune/zoom/pilot.hpp"
#include "host/tune/zoom/prefix_search.hpp"

namespace pendula {
namespace {

PrefixSearch explore_prefix(const Draft& plan, const Control& control) {
    const Requirements requirements = plan.requirements();
    const FlowSpec center = flow_spec_at(plan, plan.window.x.center, plan.window.y.center);
    const auto spec_at = [center, window = plan.sampled_window()](double across, double up) {
        FlowSpec spec = center;
        assign(spec, *window.x.parameter, window.x.value_across(across));
        assign(spec, *window.y.parameter, window.y.value_across(up));
        return spec;
    };
    return {spec_at, pace_of(center, requirements), requirements.span, control};
}

// The energy is smooth, so a coarse grid tells; and starts just over the barrier all but never flip.
bool nothing_can_flip(const Draft& draft) {
    if (!draft.settings.has_barrier()) return false;
    Plan plan = Plan(draft).at_size({32, 32});
    reschedule(plan.job, plan.job.schedule.dt, plan.job.schedule.dt);
    return std::ranges::all_of(render_field(plan, *open_cpu_engine(1)).statuses(),
                               [](Status status) { return status == Status::cannot_flip; });
}

void attach(Draft& plan, SharedPrefix prefix) {
    plan.window.x.portion = plan.window.y.portion = {};
    if (prefix.steps == 0) return plan.shared_prefix.reset();
    plan.shared_prefix = std::make_shared<const SharedPrefix>(std::move(prefix));
    plan.mirror = {};  // interpolation does not round symmetrically
}

// What is left for the engines.
Requirements requirements_after(const Draft& plan, const PrefixSearch& prefix) {
    const Requirements requirements = plan.requirements();
    return after_growth(requirements,
                        std::max(prefix.growth(), 1 / distance_from_equilibrium(*plan.settings.model, plan.window,
                                                                                plan.setup, requirements)));
}

Plan planned_after(Draft plan, const PrefixSearch& prefix, bool insists_on_f64,
                   const std::optional<StoredNumerics>& stored = {}) {
    const Requirements rest = requirements_after(plan, prefix);
    Numerics automatic = choose_numerics(rest);
    const bool would_underflow =
        distance_from_equilibrium(*plan.settings.model, plan.window, plan.setup, rest) < 1e-9;  // f32's squares
    // When the prefix runs to t_max, the pixels' states are still so close together that f32 would round them to one.
    const bool ends_close = plan.settings.measure->kind == ValueKind::state && std::isinf(prefix.growth());
    if (insists_on_f64 || would_underflow || ends_close) automatic.precision = Precision::f64;
    plan.set_numerics(rest, automatic, stored);
    attach(plan, prefix.handed_over(plan.job.schedule));
    return Plan(plan);
}

// The longest prefix and the lowest precision that a pilot approves of.
std::pair<PrefixSearch, bool> chosen_prefix(const Draft& draft, const Control& control) {
    const PrefixSearch prefix = explore_prefix(draft, control);
    const std::optional<PrefixSearch> shorter = prefix.shortened();
    if (!shorter) return {prefix, false};

    const Pilot pilot(planned_after(draft, *shorter, true), control);
    const Plan cheapest = planned_after(draft, prefix, false);
    if (pilot.approves(cheapest, control)) return {prefix, false};
    if (cheapest.job.precision == Precision::f32 && pilot.approves(planned_after(draft, prefix, true), control))
        return {prefix, true};
    return {*shorter, true};
}

}  // namespace

Plan with_shared_prefix(const Draft& draft, const std::optional<StoredNumerics>& stored, const Control& control) {
    Draft plan = draft;
    plan.window = draft.sampled_window();
    if (nothing_can_flip(plan)) return Plan(draft);
    const auto [prefix, needs_f64] = chosen_prefix(plan, control);
    if (const double shortfall = finest_shift / requirements_after(plan, prefix).shift; shortfall > 1) {
        const Requirements requirements = plan.requirements();
        const std::string problem = too_narrow(draft, shortfall,
                                               requirements.shift < 1e-9 * requirements.span
                                                   ? "deep zoom needs a window that is about as narrow on both axes"
                                                   : "an arm lingers at the top here, where rounding decides its fate");
        if (!stored) throw InputError("{}", problem);
        plan.warnings.push_back(problem);  // what a user has stored must open
    }
    Plan finished = planned_after(plan, prefix, needs_f64, stored);
    finished.window = draft.window;
    return finished;
}

Plan with_steps(Plan plan, double t_max, double dt, const Control& control) {
    reschedule(plan.job, t_max, dt);
    if (plan.shared_prefix) attach(plan, explore_prefix(plan, control).handed_over(plan.job.schedule));
    return plan;
}

}  // namespace pendula
