// The CPU as an engine: the SIMD workers of kernels/cpu, one on each of several threads.
#pragma once

#include <memory>

#include "host/base/threads.hpp"
#include "kernels/cpu/target.hpp"
#include "kernels/interface/engine.hpp"
#include "kernels/interface/speed.hpp"

namespace pendula {

// The part of the processor that an engine uses.
struct Cpu {
    int threads = available_threads();
    CpuTarget target = cpu_targets().front();

    Speed speed(Precision precision) const;
};

std::unique_ptr<Engine> open_cpu_engine(int threads = available_threads(),
                                        const CpuTarget& target = cpu_targets().front());

}  // namespace pendula
