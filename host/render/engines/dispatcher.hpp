// The engine behind "auto" and "cuda". It gives each run to whatever should finish it first, of the CPU and the GPUs
// that have started. When the work proves long, it has more GPUs started, and hands the run over to them.
#pragma once

#include <cstdint>
#include <memory>

#include "host/render/engines/cpu.hpp"
#include "host/render/engines/starter.hpp"

namespace pendula {

// The CPU's part in the work.
enum class CpuRole : std::uint8_t {
    rival,        // it begins, and takes any run that it should finish first
    last_resort,  // a GPU must start, but the CPU goes on when the last is lost
    none,         // runs throw `CudaError` from then on
};

// Unless the CPU is a rival, a GPU starts at once, or all do if it `needs_each`. Throws `CudaError` if not.
std::unique_ptr<Engine> open_dispatcher(const Cpu& cpu, CpuRole role, const GpuRequest& request, bool needs_each);

}  // namespace pendula
