// Runs the CUDA engine's source on the CPU: the runtime calls are plain memory, and a launch is a loop.
#include "tests/support/emulated_cuda.hpp"

#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

#include <thrust/copy.h>

#ifndef CUDART_VERSION
#define CUDART_VERSION 12000
#endif

pendula::testing::EmulatedGpu pendula::testing::emulated_gpu;

// NOLINTBEGIN(readability-identifier-naming, modernize-avoid-c-arrays): the runtime's own names and types
namespace pendula {  // where they hide the real ones, which Thrust may declare
namespace {

using testing::emulated_gpu;

enum cudaError_t : std::uint8_t {
    cudaSuccess,
    cudaErrorInsufficientDriver,
    cudaErrorNoDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorUnsupportedPtxVersion,
    cudaErrorUnknown
};
enum cudaMemcpyKind : std::uint8_t { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

struct cudaDeviceProp {
    char name[16];
    int major, minor;
};

std::map<void*, std::vector<std::byte>> allocations;

cudaError_t outcome() {
    if (emulated_gpu.calls_until_fault < 0) return cudaSuccess;
    return emulated_gpu.calls_until_fault-- == 0 ? cudaErrorUnknown : cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t /*status*/) {
    return "injected fault";
}

cudaError_t cudaDriverGetVersion(int* version) {
    *version = emulated_gpu.driver_version;
    return outcome();
}

cudaError_t cudaGetDeviceCount(int* count) {
    if (emulated_gpu.driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
    if (emulated_gpu.devices == 0) return cudaErrorNoDevice;
    *count = emulated_gpu.devices;
    return outcome();
}

cudaError_t cudaSetDevice(int /*device*/) {
    return outcome();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
    *properties = {"Emulated GPU", 9, 0};
    return outcome();
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
    *free_bytes = *total_bytes = std::size_t{1} << 30;
    return outcome();
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
    if (outcome() != cudaSuccess) return cudaErrorUnknown;
    std::vector<std::byte> block(bytes, std::byte{0xCD});  // device memory does not start zeroed
    *memory = block.data();
    allocations[*memory] = std::move(block);
    emulated_gpu.bytes_held += bytes;
    emulated_gpu.most_bytes_held = std::max(emulated_gpu.most_bytes_held, emulated_gpu.bytes_held);
    return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
    if (const auto block = allocations.extract(memory)) emulated_gpu.bytes_held -= block.mapped().size();
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/) {
    std::memcpy(to, from, bytes);
    return outcome();
}
// NOLINTEND(readability-identifier-naming, modernize-avoid-c-arrays)

// Runs backwards, since threads may not count on any order.
template <class Body>
cudaError_t launch(std::uint32_t count, const Body& body) {
    if (!emulated_gpu.has_kernel_image) return cudaErrorNoKernelImageForDevice;
    ++emulated_gpu.launches;
    while (count > 0) body(--count);
    return outcome();
}

}  // namespace
}  // namespace pendula

// NOLINTBEGIN(bugprone-suspicious-include)
#include "kernels/cuda/compaction.cu"
#include "kernels/cuda/engine.cu"
// NOLINTEND(bugprone-suspicious-include)
