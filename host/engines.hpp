// Chooses an engine. The choice changes the speed, never the values, so it is no part of a recipe.
#pragma once

#include <memory>
#include <string>

#include "kernels/engine.hpp"

namespace pendula {

struct EngineChoice {
    std::string backend = "auto";        // auto, cuda or cpu
    std::string simd = "auto";           // auto, or the name of a CPU target
    int threads = 0;                     // 0 for one a processor
    int local_rank = 0, local_size = 1;  // of processes that share this machine's GPUs and processors
};

struct OpenEngine {
    std::unique_ptr<Engine> engine;
    std::string why_no_gpu;  // when "auto" fell back to the CPU

    std::string description() const;  // such as "cpu (AVX2, 8 threads; no NVIDIA driver is installed)"
};

// Throws `InputError` for a choice that does not exist here, and `CudaError` when "cuda" does not work.
OpenEngine open_engine(const EngineChoice& choice = {});

}  // namespace pendula
