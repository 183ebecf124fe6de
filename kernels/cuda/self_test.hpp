// What a GPU must show before it is trusted. Its bits depend on the build's flags, on the driver's compiler and on the
// hardware, and only a run on the spot covers all three.
#pragma once

#include <span>
#include <vector>

#include "kernels/engine.hpp"

namespace pendula {

// Throws `CudaError` unless the engine, and the current GPU's reciprocals, give the CPU's bits on a small fixed batch.
void run_self_test(Engine& engine);

// As the f32 kernels compute them on the current GPU.
std::vector<float> device_reciprocals(std::span<const float> numbers);

}  // namespace pendula
