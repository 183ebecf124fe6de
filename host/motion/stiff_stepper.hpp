// A step for stiff systems: the linearly implicit Euler method, extrapolated to sixth order (Hairer and Wanner, Solving
// Ordinary Differential Equations II, section IV.9), with the exact Jacobian.
#pragma once

#include "kernels/typed/evaluator.hpp"

namespace pendula {

class StiffStepper {
  public:
    StiffStepper(const Tape& slopes, const Setup& setup);

    // Also estimates each variable's error.
    void step(Coordinates& state, double time, double dt, Coordinates& errors);

  private:
    // The change of the state in each of so many Euler steps, and in one more.
    std::vector<Coordinates> changes_over(int steps, const Coordinates& start, double time, double dt,
                                          std::span<const double> jacobian);

    int count_;
    Evaluator slopes_, jacobian_;  // the latter by columns, of which the last is for time
};

}  // namespace pendula
