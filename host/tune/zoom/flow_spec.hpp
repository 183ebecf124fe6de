// A recipe's pendulum to 32 digits, as precise nodes take it.
#pragma once

#include "host/plan/accuracy.hpp"
#include "host/tune/zoom/node.hpp"

namespace pendula {

// The recipe's own pendulum, without regard to axes. `job` and `setup` are the same in doubles.
FlowSpec make_flow_spec(const Recipe& recipe, const Job& job, const Setup& setup, const Requirements& requirements);

Pace pace_of(const FlowSpec& spec, const Requirements& requirements);

void assign(FlowSpec& spec, const Parameter& parameter, const Precise& value);

}  // namespace pendula
