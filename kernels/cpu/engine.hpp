// The threaded SIMD engine.
#pragma once

#include <memory>

#include "kernels/cpu/target.hpp"
#include "kernels/interface/engine.hpp"
#include "kernels/interface/speed.hpp"

namespace pendula {

// The number of processors that this process may run on.
int available_threads();

// The part of the processor that an engine uses.
struct Cpu {
    int threads = available_threads();
    CpuTarget target = cpu_targets().front();

    Speed speed(Precision precision) const;
};

std::unique_ptr<Engine> open_cpu_engine(int threads = available_threads(),
                                        const CpuTarget& target = cpu_targets().front());

}  // namespace pendula
