#include "host/tune/planner.hpp"

#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {

Plan make_plan(const Recipe& recipe, const Control& control) {
    const Draft draft = draft_plan(recipe);
    const Resolved& resolved = *draft.recipe.resolved;
    if (resolved.has_whole_plan()) return Plan(draft);
    Plan plan = with_shared_prefix(draft, resolved.numerics, control);
    plan.recipe.resolved->numerics = plan.numerics();
    return plan;
}

}  // namespace pendula
