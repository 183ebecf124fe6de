#include "kernels/cuda/ptx_module.hpp"

#include <cuda.h>

#include "kernels/cuda/kernels.hpp"

namespace pendula {

#if CUDART_VERSION >= 12080

PtxModule::PtxModule(const std::string& ptx) {
    cudaLibrary_t library = nullptr;
    check_cuda(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
               "compiling a typed system");
    handle_ = std::shared_ptr<void>(library, cudaLibraryUnload);
}

void PtxModule::launch_with(const char* kernel, std::uint32_t threads, const Stream& stream, void** arguments) const {
    cudaKernel_t function = nullptr;
    check_cuda(cudaLibraryGetKernel(&function, static_cast<cudaLibrary_t>(handle_.get()), kernel),
               "compiling a typed system");
    check_cuda(
        cudaLaunchKernel(function, (threads + block_size - 1) / block_size, block_size, arguments, 0, stream.handle()),
        "starting a typed system's kernel");
}

#else

namespace {

// An older runtime cannot load text, but hands out the driver's calls. They share their numbers for errors.
template <class Function, class... Arguments>
cudaError_t call_driver(const char* name, Arguments... arguments) {
    void* function = nullptr;
    const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
    return status != cudaSuccess ? status
                                 : static_cast<cudaError_t>(reinterpret_cast<Function*>(function)(arguments...));
}

}  // namespace

PtxModule::PtxModule(const std::string& ptx) {
    CUmodule module = nullptr;
    check_cuda(call_driver<decltype(cuModuleLoadData)>("cuModuleLoadData", &module, ptx.c_str()),
               "compiling a typed system");
    handle_ = std::shared_ptr<void>(
        module, [](CUmodule each) { call_driver<decltype(cuModuleUnload)>("cuModuleUnload", each); });
}

void PtxModule::launch_with(const char* kernel, std::uint32_t threads, const Stream& stream, void** arguments) const {
    CUfunction function = nullptr;
    check_cuda(call_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &function,
                                                          static_cast<CUmodule>(handle_.get()), kernel),
               "compiling a typed system");
    check_cuda(
        call_driver<decltype(cuLaunchKernel)>("cuLaunchKernel", function, (threads + block_size - 1) / block_size, 1, 1,
                                              block_size, 1, 1, 0, stream.handle(), arguments, nullptr),
        "starting a typed system's kernel");
}

#endif

}  // namespace pendula
