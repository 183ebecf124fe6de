#pragma once

#include <memory>

#include "host/tune/zoom/node.hpp"
#include "kernels/interface/engine.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// A pendulum's first `duration` seconds, with an error of at most `tolerance` radians a stride.
// `start` gives the whole turns that the angles count on from.
std::unique_ptr<Trajectory> precise_trajectory(const FlowSpec& spec, Pace pace, const Coordinates& start,
                                               double duration, double tolerance, const Control& control = {});

}  // namespace pendula
