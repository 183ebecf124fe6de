#include "host/tune/zoom/deep_plan.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/motion/precise_trajectory.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"
#include "host/tune/zoom/flow_spec.hpp"
#include "host/tune/zoom/pilot.hpp"
#include "host/tune/zoom/prefix_search.hpp"

namespace pendula {
namespace {

// The pendulum with these values on the axes, to 32 digits.
FlowSpec flow_spec_at(const Plan& plan, const Precise& x, const Precise& y) {
    FlowSpec spec = make_flow_spec(plan.recipe, plan.job, plan.setup, requirements_of(plan));
    assign(spec, *plan.window.x.parameter, x);
    assign(spec, *plan.window.y.parameter, y);
    return spec;
}

PrefixSearch explore_prefix(const Plan& plan, const Control& control) {
    const Requirements requirements = requirements_of(plan);
    const FlowSpec center = flow_spec_at(plan, plan.window.x.center, plan.window.y.center);
    const auto spec_at = [center, window = sampled_part(plan.window, plan.recipe)](double across, double up) {
        FlowSpec spec = center;
        assign(spec, *window.x.parameter, window.x.value_across(across));
        assign(spec, *window.y.parameter, window.y.value_across(up));
        return spec;
    };
    return {spec_at, pace_of(center, requirements), requirements.span, control};
}

// The energy is smooth, so a coarse grid tells; and starts just over the barrier all but never flip.
bool nothing_can_flip(Plan plan) {
    if (plan.recipe.measure().name != "flip") return false;
    plan.window.x.pixels = plan.window.y.pixels = 32;
    reschedule(plan.job, plan.job.schedule.dt, plan.job.schedule.dt);
    return std::ranges::all_of(render_field(plan, *open_cpu_engine(1)).cells,
                               [](double value) { return value == out_of_reach; });
}

void attach(Plan& plan, SharedPrefix prefix) {
    plan.window.x.portion = plan.window.y.portion = {};
    if (prefix.steps == 0) return plan.shared_prefix.reset();
    plan.shared_prefix = std::make_shared<const SharedPrefix>(std::move(prefix));
    plan.mirror = {};  // interpolation does not round symmetrically
}

// What is left for the engines.
Requirements requirements_after(const Plan& plan, const PrefixSearch& prefix) {
    const Requirements requirements = requirements_of(plan);
    return after_growth(requirements,
                        std::max(prefix.growth(), 1 / distance_from_equilibrium(plan.recipe.model(), plan.window,
                                                                                plan.setup, requirements)));
}

Plan planned_after(Plan plan, const PrefixSearch& prefix, bool insists_on_f64,
                   const std::optional<StoredNumerics>& stored = {}) {
    const Requirements rest = requirements_after(plan, prefix);
    Numerics automatic = choose_numerics(rest);
    const bool would_underflow =
        distance_from_equilibrium(plan.recipe.model(), plan.window, plan.setup, rest) < 1e-9;  // f32's squares
    if (insists_on_f64 || would_underflow) automatic.precision = Precision::f64;
    set_numerics(plan, rest, automatic, stored);
    attach(plan, prefix.handed_over(plan.job.schedule));
    return plan;
}

// The longest prefix and the lowest precision that a pilot approves of.
std::pair<PrefixSearch, bool> chosen_prefix(const Plan& draft, const Control& control) {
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

Plan with_shared_prefix(const Plan& draft, const std::optional<StoredNumerics>& stored, const Control& control) {
    Plan plan = draft;
    plan.window = sampled_part(draft.window, draft.recipe);
    if (nothing_can_flip(plan)) return draft;

    const auto [prefix, needs_f64] = chosen_prefix(plan, control);
    if (const double shortfall = finest_shift / requirements_after(plan, prefix).shift; shortfall > 1) {
        const Requirements requirements = requirements_of(plan);
        const std::string problem = too_narrow(plan, shortfall,
                                               requirements.shift < 1e-9 * requirements.span
                                                   ? "deep zoom needs a window that is about as narrow on both axes"
                                                   : "an arm lingers at the top here, where rounding decides its fate");
        if (!stored) throw InputError("{}", problem);
        plan.warnings.push_back(problem);  // what a user has stored must open
    }
    plan = planned_after(plan, prefix, needs_f64, stored);
    plan.window = draft.window;
    return plan;
}

void attach_stored_prefix(Plan& plan, const StoredNumerics& stored) {
    const SharedPrefix& prefix = *stored.prefix;
    const auto numbers = [&] {
        return std::ssize(make_flow<Double>(flow_spec_at(plan, plan.window.x.center, plan.window.y.center))->roles);
    };
    if (plan.recipe.measure().kind == ValueKind::step_error || prefix.steps >= plan.job.schedule.steps ||
        prefix.numbers != numbers() || prefix.view().surface_count() != std::ssize(prefix.surfaces)) {
        throw InputError("the recipe's resolved.prefix does not fit its map; removing resolved is safe");
    }
    plan.shared_prefix = stored.prefix;
    plan.window.x.portion = stored.portions[0];
    plan.window.y.portion = stored.portions[1];
    plan.mirror = {};
}

Plan with_steps(Plan plan, double t_max, double dt, const Control& control) {
    reschedule(plan.job, t_max, dt);
    if (plan.shared_prefix) attach(plan, explore_prefix(plan, control).handed_over(plan.job.schedule));
    return plan;
}

PreciseHead precise_head(const Plan& plan, const Precise& x, const Precise& y) {
    const Requirements requirements = requirements_of(plan);
    return [requirements, spec = flow_spec_at(plan, x, y), duration = plan.prefix_seconds()](const Coordinates& start,
                                                                                             const Control& control) {
        return precise_trajectory(spec, pace_of(spec, requirements), start, duration, 1e-9 * requirements.span,
                                  control);
    };
}

}  // namespace pendula
