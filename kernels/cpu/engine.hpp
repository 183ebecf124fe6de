// The threaded SIMD engine.
#pragma once

#include <memory>

#include "kernels/cpu/target.hpp"
#include "kernels/engine.hpp"

namespace pendula {

// The number of processors that this process may run on.
int available_threads();

std::unique_ptr<Engine> open_cpu_engine(int threads = available_threads(),
                                        const CpuTarget& target = cpu_targets().front());

}  // namespace pendula
