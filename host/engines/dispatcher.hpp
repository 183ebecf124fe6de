// The engine behind "auto". It gives each run to the CPU or to the GPUs, whichever should finish first, and to the CPU
// when the GPUs fail. CUDA starts in the background, once the CPU's work has proved long enough to be worth it.
#pragma once

#include <memory>

#include "host/engines/gpu_pool.hpp"
#include "kernels/cpu/engine.hpp"

namespace pendula {

std::unique_ptr<Engine> open_dispatcher(const Cpu& cpu, const GpuRequest& request);

}  // namespace pendula
