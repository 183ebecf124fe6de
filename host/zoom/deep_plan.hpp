// The part of planning that belongs to narrow windows.
#pragma once

#include "host/plan.hpp"

namespace pendula {

// Adds a prefix to an outline, and the numerics that the engines need after it. `stored` is as in `set_numerics`.
Plan with_shared_prefix(const Plan& outline, const std::optional<Resolved>& stored, const Control& control);

// The plan with other steps, or another t_max.
Plan with_steps(Plan plan, double t_max, double dt, const Control& control = {});

// The pendulum with these values on the axes, to 32 digits.
FlowSpec flow_spec_at(const Plan& plan, const Precise& x, const Precise& y);

}  // namespace pendula
