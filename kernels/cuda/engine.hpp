// The CUDA engine, on one GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/interface/engine.hpp"
#include "kernels/interface/speed.hpp"

namespace pendula {

// A CUDA call failed, or a GPU cannot be used. The message says why, and what would help.
struct CudaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Nothing is at fault: the machine has no GPU, or the build no CUDA engine.
struct NoGpu : CudaError {
    using CudaError::CudaError;
};

// What the driver tells of a GPU without starting it.
struct Gpu {
    int index = 0;  // among those that CUDA_VISIBLE_DEVICES leaves
    std::string name;
    int architecture = 0;  // 90 for sm_90
    Speed f32, f64;

    const Speed& speed(Precision precision) const { return precision == Precision::f32 ? f32 : f64; }
    std::string description() const { return name + ", sm_" + std::to_string(architecture); }
};

// At least one. The first call loads the driver, which can take seconds.
std::vector<Gpu> find_gpus();

// Enough samples to keep the largest GPU full while its pendulums finish one by one.
inline constexpr std::uint32_t gpu_batch_size = 1U << 24;

struct CudaOptions {
    bool is_interactive = false;  // its kernels go ahead of those of this process's other engines

    // Bytes of lanes, whatever the map's size. Nor does the engine take more than half of what is free.
    std::size_t memory_limit = std::size_t{2} << 30;
};

// Throws unless the GPU gives the CPU's bits on a small batch.
std::unique_ptr<Engine> open_cuda_engine(const Gpu& gpu = find_gpus().front(), const CudaOptions& options = {});

}  // namespace pendula
