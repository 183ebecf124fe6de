// Takes the engine's place in a build without a CUDA toolkit.
#include "kernels/cuda/engine.hpp"

namespace pendula {

int cuda_device_count() {
    throw CudaError("this build has no CUDA engine; install CUDA Toolkit 12 or later and build again");
}

std::unique_ptr<Engine> open_cuda_engine(int /*device*/, std::size_t /*memory_limit*/) {
    cuda_device_count();
    return nullptr;
}

}  // namespace pendula
