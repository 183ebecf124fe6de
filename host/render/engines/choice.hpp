// Chooses an engine. The choice changes the speed, never the values, so it is no part of a recipe.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/interface/engine.hpp"

namespace pendula {

struct EngineChoice {
    std::string backend = "auto";        // auto, cuda or cpu
    std::string simd = "auto";           // auto, or the name of a CPU target
    int threads = 0;                     // 0 for one a processor
    int local_rank = 0, local_size = 1;  // of processes that share this machine's GPUs and processors
    std::string devices = "all";         // or the GPUs' numbers, such as "0,2"
    bool is_interactive = false;         // on a GPU, its work goes ahead of this process's other engines
    bool never_gives_up = false;         // even "cuda" goes on with the CPU when its GPUs are lost

    // Is told, on any thread, of each GPU that the work has to go on without.
    std::function<void(const std::string&)> warn;
};

struct OpenEngine {
    std::unique_ptr<Engine> engine;

    // Of the latest run, such as "cpu (avx2, 8 threads; no NVIDIA driver is installed)".
    std::string description() const;
};

// Throws `InputError` for a choice that does not exist here, and `Error` when "cuda" does not work. "auto" does
// not start CUDA until there is enough work for it.
OpenEngine open_engine(const EngineChoice& choice = {});

}  // namespace pendula
