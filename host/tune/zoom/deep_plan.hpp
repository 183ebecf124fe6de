// The part of planning that belongs to narrow windows.
#pragma once

#include <functional>
#include <memory>

#include "host/plan/plan.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// Adds a prefix to a draft, and the numerics that the engines need after it. `stored` is as in `set_numerics`.
// Throws `InputError` when no prefix resolves the window.
Plan with_shared_prefix(const Plan& draft, const std::optional<StoredNumerics>& stored, const Control& control);

// Throws `InputError` when the prefix is not one that this plan's kernel could go on from.
void attach_stored_prefix(Plan& plan, const StoredNumerics& stored);

// The plan with other steps or another t_max; and, if it had a prefix, with one found anew for its own window.
Plan with_steps(Plan plan, double t_max, double dt, const Control& control = {});

// A pendulum's motion until the end of a prefix, integrated as precisely as the nodes were. `start` gives its turns.
using PreciseHead = std::function<std::unique_ptr<Trajectory>(const Coordinates& start, const Control&)>;

// Of the pendulum with these values on the axes.
PreciseHead precise_head(const Plan& plan, const Precise& x, const Precise& y);

}  // namespace pendula
