// From formulas to what every processor has. The order of operations and every fusion are fixed here, so all back ends
// give the same bits. docs/systems.md states each function's accuracy.
#pragma once

#include "kernels/graph/tape.hpp"
#include "kernels/interface/job.hpp"

namespace pendula {

// A tape of the operations before `Op::negate`, in one precision.
struct Program : Tape {
    Program() = default;
    Program(const Tape& formulas, Precision precision);

    // Of a constant or a pattern.
    std::uint64_t bits_of(const GraphNode& node) const;

    Precision precision = Precision::f64;
};

}  // namespace pendula
