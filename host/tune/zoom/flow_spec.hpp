// A recipe's pendulum to 32 digits, as precise nodes take it.
#pragma once

#include "host/plan/accuracy.hpp"
#include "host/plan/plan.hpp"
#include "host/tune/zoom/node.hpp"

namespace pendula {

// The settings' own pendulum, without regard to axes. `job` and `setup` are the same in doubles.
FlowSpec make_flow_spec(const Settings& settings, const Job& job, const Setup& setup, const Requirements& requirements);

// The pendulum with these values on the axes.
FlowSpec flow_spec_at(const Draft& draft, const Precise& x, const Precise& y);

Pace pace_of(const FlowSpec& spec, const Requirements& requirements);

void assign(FlowSpec& spec, const Parameter& parameter, const Precise& value);

}  // namespace pendula
