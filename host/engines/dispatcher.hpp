// The engine behind "auto" and "cuda". It gives each run to whatever should finish it first, of the CPU and the GPUs
// that have started. When the work proves long, it has more GPUs started, and hands the run over to them.
#pragma once

#include <memory>

#include "host/engines/starter.hpp"
#include "kernels/cpu/engine.hpp"

namespace pendula {

// It begins with the CPU, and goes back to that when the GPUs fail.
std::unique_ptr<Engine> open_cpu_and_gpus(const Cpu& cpu, const GpuRequest& request);

// It begins with one GPU, or with all if it `needs_each`. This and its runs throw `CudaError` when it cannot go on.
std::unique_ptr<Engine> open_gpus(const GpuRequest& request, bool needs_each);

}  // namespace pendula
