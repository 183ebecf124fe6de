// Finds the GPUs, estimates their speed, and explains why one cannot be used.
#include "kernels/cuda/devices.hpp"

#include <algorithm>
#include <string>

#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/runtime.hpp"

namespace pendula {
namespace {

std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int driver_version() {
    int version = 0;
    check_cuda(cudaDriverGetVersion(&version), "asking for the driver's version");
    return version;
}

std::string driver_too_old() {
    return "the NVIDIA driver is too old: it supports CUDA " + version_text(driver_version()) +
           ", and this build needs " + version_text(CUDART_VERSION);
}

int gpu_count() {
    if (driver_version() == 0) throw NoGpu("no NVIDIA driver is installed");
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) throw CudaError(driver_too_old());
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
        throw NoGpu("the NVIDIA driver sees no GPU (is CUDA_VISIBLE_DEVICES set?)");
    check_cuda(status, "looking for GPUs");
    return count;
}

// Of one multiprocessor. The runtime has no attribute for it.
double f32_units(int architecture) {
    return architecture == 60 || (architecture >= 70 && architecture <= 80) ? 64 : 128;
}

Gpu described(int index) {
    const auto attribute = [index](cudaDeviceAttr which) {
        int value = 0;
        check_cuda(cudaDeviceGetAttribute(&value, which, index), "reading a GPU's properties");
        return static_cast<double>(value);
    };
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, index), "reading a GPU's properties");
    const int architecture = properties.major * 10 + properties.minor;
    const double processors = properties.multiProcessorCount;
    const double clock = 1000 * attribute(cudaDevAttrClockRate);  // Hz

    const auto speed_of = [&](double units) {
        constexpr double latency = 4;        // cycles until an instruction's result can be used
        constexpr double overhead = 500e-6;  // s for a few launches, each with a wait and a copy
        return Speed{processors * units * clock, processors * std::max<double>(latency * units, block_size), overhead};
    };
    const double units = f32_units(architecture);
    return {index, properties.name, architecture, speed_of(units),
            speed_of(units / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio))};
}

}  // namespace

std::vector<Gpu> find_gpus() {
    std::vector<Gpu> gpus(gpu_count());
    for (int index = 0; index < std::ssize(gpus); ++index) gpus[index] = described(index);
    return gpus;
}

void select_gpu(const Gpu& gpu) {
    check_cuda(cudaSetDevice(gpu.index), "selecting the GPU");
}

void start_gpu(const Gpu& gpu) {
    select_gpu(gpu);
    const cudaError_t status = load_kernels();
    const std::string rebuild = "build again with CUDAARCHS=" + std::to_string(gpu.architecture);
    if (status == cudaErrorUnsupportedPtxVersion) throw CudaError(driver_too_old() + "; update it, or " + rebuild);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
        const bool was_dropped = CUDART_VERSION >= 13000 && gpu.architecture < 75;
        throw CudaError("this build has no code for its architecture; " + rebuild +
                        (was_dropped ? ", and with CUDACXX naming the nvcc of CUDA 12, the last to support it" : ""));
    }
    check_cuda(status, "loading the kernels");
}

}  // namespace pendula
