#include "host/engines.hpp"

#include <algorithm>
#include <thread>

#include "host/error.hpp"
#include "host/text.hpp"
#include "kernels/cpu/engine.hpp"
#include "kernels/cuda/engine.hpp"

namespace pendula {

std::string OpenEngine::description() const {
    std::string details = engine->description();
    if (engine->backend() == "cpu" && cpu_targets().size() == 1)
        details += "; slow, as this processor lacks AVX2 with FMA";
    if (!why_no_gpu.empty()) details += "; " + why_no_gpu;
    return fmt::format("{} ({})", engine->backend(), details);
}

OpenEngine open_engine(const EngineChoice& choice) {
    const std::string backend = lowercase(trimmed(choice.backend));
    if (backend != "auto" && backend != "cuda" && backend != "cpu") {
        throw InputError("--backend must be auto, cuda or cpu, got {}", in_quotes(choice.backend));
    }
    const std::string simd = lowercase(trimmed(choice.simd));
    const CpuTarget* target = simd == "auto" ? &cpu_targets().front() : find_named(cpu_targets(), simd);
    if (target == nullptr) {
        throw InputError("--simd must be auto, {} on this processor, got {}", alternatives(names_of(cpu_targets())),
                         in_quotes(choice.simd));
    }

    std::string why_no_gpu;
    if (backend != "cpu") {
        try {
            return {open_cuda_engine(choice.local_rank % cuda_device_count()), ""};
        } catch (const CudaError& error) {
            if (backend == "cuda") throw CudaError(fmt::format("--backend cuda cannot run: {}", error.what()));
            why_no_gpu = error.what();
        }
    }
    const int fair_share =
        std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / choice.local_size, 1, available_threads());
    return {open_cpu_engine(choice.threads > 0 ? choice.threads : fair_share, *target), why_no_gpu};
}

}  // namespace pendula
