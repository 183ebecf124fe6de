// Finishes a draft. plan/accuracy.hpp chooses the step and the precision by rule; a narrow window also needs trials.
#pragma once

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// Throws as `draft_plan` does. A deep zoom takes up to a second or two.
Plan make_plan(const Recipe& recipe, const Control& control = {});

}  // namespace pendula
