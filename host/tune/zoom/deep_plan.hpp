// The part of planning that belongs to narrow windows.
#pragma once

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// Adds a prefix to a draft, and the numerics that the engines need after it. `stored` is as in `set_numerics`.
// Throws `InputError` when no prefix resolves the window.
Plan with_shared_prefix(const Draft& draft, const std::optional<StoredNumerics>& stored, const Control& control);

// The plan with other steps or another t_max; and, if it had a prefix, with one found anew for its own window.
Plan with_steps(Plan plan, double t_max, double dt, const Control& control = {});

}  // namespace pendula
