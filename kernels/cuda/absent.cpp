// Takes the engine's place in a build without it. The build gives the reason.
#include "kernels/cuda/engine.hpp"
#include "why_no_cuda.hpp"

namespace pendula {

std::vector<Gpu> find_gpus() {
    throw NoGpu(std::string("this build has no CUDA engine: ") + why_no_cuda);
}

std::unique_ptr<Engine> open_cuda_engine(const Gpu& /*gpu*/, const CudaOptions& /*options*/) {
    find_gpus();
    return nullptr;
}

}  // namespace pendula
