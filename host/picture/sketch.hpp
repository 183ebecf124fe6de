// Where the points of a typed system's drawing are. One without a drawing is an orbit in its state space.
#pragma once

#include <span>

#include "host/motion/trace.hpp"
#include "host/picture/ticks.hpp"
#include "host/system/system.hpp"
#include "kernels/typed/evaluator.hpp"

namespace pendula {

// For one thread at a time.
class Sketch {
  public:
    explicit Sketch(const TracePlan& plan);

    Point place(const Pose& pose, int point) const;
    int last() const { return static_cast<int>(drawing.kinds.size()) - 1; }
    bool is_orbit() const { return !drawing.titles.empty(); }

    // Across and up, around every point of these poses. Unless it is an orbit, the two are equally long.
    std::array<Scale, 2> scales_around(std::span<const Pose> poses) const;

    Drawing drawing;

  private:
    mutable Evaluator places_;
};

}  // namespace pendula
