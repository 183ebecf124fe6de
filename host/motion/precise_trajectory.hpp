#pragma once

#include <functional>
#include <memory>

#include "host/tune/zoom/flow_spec.hpp"
#include "host/tune/zoom/node.hpp"
#include "kernels/interface/engine.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// A pendulum's first `duration` seconds, with an error of at most `tolerance` radians a stride.
// `start` gives the whole turns that the angles count on from.
std::unique_ptr<Trajectory> precise_trajectory(const ModelEntry& model, const FlowSpec& spec, Pace pace,
                                               const Coordinates& start, double duration, double tolerance,
                                               const Control& control = {});

// A pendulum's motion until the end of a prefix, integrated as precisely as the nodes were. `start` gives its turns.
using PreciseHead = std::function<std::unique_ptr<Trajectory>(const Coordinates& start, const Control&)>;

// Of the pendulum with these values on the axes.
PreciseHead precise_head(const Plan& plan, const Precise& x, const Precise& y);

}  // namespace pendula
