// The generated code of one measure of a typed system, in one precision.
#pragma once

#include <array>

#include "kernels/graph/routine.hpp"
#include "kernels/typed/equations.hpp"
#include "kernels/typed/shape.hpp"

namespace pendula {

struct TypedKernel {
    Job job;  // one that it serves
    Shape shape;
    SharedProgram seed;   // in f64: from the seed's inputs to the rows of state, and then the fixed rows
    SharedProgram step;   // to the next numbers, and the alert
    SharedProgram watch;  // to the readings
};

// What the seed reads.
std::array<double, seed_inputs> seed_inputs_of(const Job& job, const Setup& setup);

}  // namespace pendula
