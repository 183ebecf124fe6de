// How fast an engine should be, going by a description of its hardware. It decides where a job runs and in what
// batches, and never changes a value.
#pragma once

#include "kernels/interface/job.hpp"

namespace pendula {

// The instructions in one step of one pendulum, to within a factor of two.
double operations_a_step(const Job& job);

// In one precision.
struct Speed {
    double rate = 0;      // operations a second, once it is full
    double lanes = 0;     // pendulums that fill it; fewer take just as long
    double overhead = 0;  // s a run

    // If every pendulum ran to t_max.
    double seconds_for(const Job& job, double samples) const;
};

}  // namespace pendula
