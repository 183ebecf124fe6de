#include "host/zoom/deep_plan.hpp"

#include <algorithm>

#include "host/render.hpp"
#include "host/zoom/flow_spec.hpp"
#include "host/zoom/pilot.hpp"
#include "host/zoom/shared_prefix.hpp"
#include "kernels/cpu/engine.hpp"

namespace pendula {
namespace {

SharedPrefix explore_prefix(const Plan& plan, const Control& control) {
    const Demands demands = demands_of(plan);
    const FlowSpec center = flow_spec_at(plan, plan.window.x.center, plan.window.y.center);
    const auto spec_at = [center, window = plan.window](double across, double up) {
        FlowSpec spec = center;
        assign(spec, *window.x.parameter, window.x.value_across(across));
        assign(spec, *window.y.parameter, window.y.value_across(up));
        return spec;
    };
    return {spec_at, pace_of(center, demands), demands.span, control};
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
    prefix.hand_over(plan.job.schedule);
    if (prefix.view().steps == 0) return plan.shared_prefix.reset();
    plan.shared_prefix = std::make_shared<const SharedPrefix>(std::move(prefix));
    plan.mirror = {};  // interpolation does not round symmetrically
}

Plan planned_after(Plan plan, const SharedPrefix& prefix, bool insists_on_f64,
                   const std::optional<Resolved>& stored = {}) {
    const Demands demands = demands_of(plan);
    const double distance = distance_from_equilibrium(plan.window, plan.setup, demands);
    const Demands rest = after_growth(demands, std::max(prefix.growth(), 1 / distance));
    Numerics automatic = choose_numerics(rest);
    if (insists_on_f64 || distance < 1e-9) automatic.precision = Precision::f64;  // in f32, squares would underflow
    set_numerics(plan, rest, automatic, stored);
    if (rest.shift < finest_shift) {
        plan.warnings.emplace_back("an arm lingers at the top in this window, so its finest detail is not resolved");
    }
    attach(plan, prefix);
    return plan;
}

}  // namespace

Plan with_shared_prefix(const Plan& outline, const std::optional<Resolved>& stored, const Control& control) {
    if (nothing_can_flip(outline)) return outline;
    const SharedPrefix prefix = explore_prefix(outline, control);
    const std::optional<SharedPrefix> shorter = prefix.shortened();
    if (!shorter) return planned_after(outline, prefix, false, stored);

    const Pilot pilot(planned_after(outline, *shorter, true), control);
    const Plan cheapest = planned_after(outline, prefix, false);
    if (pilot.approves(cheapest, control)) return stored ? planned_after(outline, prefix, false, stored) : cheapest;
    if (cheapest.job.precision == Precision::f32 && pilot.approves(planned_after(outline, prefix, true), control)) {
        return planned_after(outline, prefix, true, stored);
    }
    return planned_after(outline, *shorter, true, stored);
}

Plan with_steps(Plan plan, double t_max, double dt, const Control& control) {
    const bool is_same_run = t_max == plan.job.schedule.t_max;
    reschedule(plan.job, t_max, dt);
    if (plan.shared_prefix) attach(plan, is_same_run ? *plan.shared_prefix : explore_prefix(plan, control));
    return plan;
}

FlowSpec flow_spec_at(const Plan& plan, const Precise& x, const Precise& y) {
    FlowSpec spec = make_flow_spec(plan.recipe, plan.job, plan.setup, demands_of(plan));
    assign(spec, *plan.window.x.parameter, x);
    assign(spec, *plan.window.y.parameter, y);
    return spec;
}

}  // namespace pendula
