// What a GPU must show before it is trusted. Its bits depend on the build's flags, on the driver's compiler and on the
// hardware, and only a run on the spot covers all three.
#pragma once

#include <span>
#include <vector>

#include "kernels/cuda/probes.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// Throws `CudaError` unless the engine, and the current GPU's arithmetic, give the CPU's bits on a small fixed batch.
void run_self_test(Engine& engine);

// On the current GPU.
std::vector<float> probe_device(Probe probe, std::span<const float> numbers);

}  // namespace pendula
