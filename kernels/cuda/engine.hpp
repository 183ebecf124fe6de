// The CUDA engine.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>

#include "kernels/engine.hpp"

namespace pendula {

// A CUDA call failed, or there is no GPU to use. The message says why, and what would help.
struct CudaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The number of GPUs in sight, at least one.
int cuda_device_count();

// The engine holds no more than `memory_limit` bytes of lanes, nor half of what is free, whatever the map's size.
std::unique_ptr<Engine> open_cuda_engine(int device = 0, std::size_t memory_limit = std::size_t{2} << 30);

}  // namespace pendula
