// The calls that find, describe and select a card.
#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "tests/ptxrun/machine.hpp"
#include "tests/ptxrun/runtime/calls.hpp"

namespace ptxrun {
namespace {

Card& card_at(int index) {
    require(index >= 0 && index < std::ssize(computer().cards), cudaErrorInvalidDevice);
    return computer().cards[index];
}

}  // namespace

cudaDeviceProp properties_of(const Card& card) {
    cudaDeviceProp result{};
    card.name.copy(result.name, sizeof result.name - 1);
    result.major = card.architecture / 10;
    result.minor = card.architecture % 10;
    result.totalGlobalMem = card.memory;
    result.warpSize = warp_size;
    result.multiProcessorCount = card.processors;
    result.maxThreadsPerBlock = 1024;
    result.maxThreadsPerMultiProcessor = processor_threads;
    result.sharedMemPerBlock = static_shared_limit;
    result.sharedMemPerBlockOptin = result.sharedMemPerMultiprocessor = shared_limit;
    result.regsPerBlock = result.regsPerMultiprocessor = 65536;
    result.unifiedAddressing = result.canMapHostMemory = 1;
    std::ranges::copy(std::array{1024, 1024, 64}, result.maxThreadsDim);
    std::ranges::copy(std::array{0x7fffffff, 65535, 65535}, result.maxGridSize);
    return result;
}

extern "C" {

cudaError_t cudaDriverGetVersion(int* version) {
    return call([&] { *version = computer().driver_version; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return call([&] { *version = CUDART_VERSION; });
}

// A driver serves every runtime of its major version.
cudaError_t cudaGetDeviceCount(int* count) {
    return call([&] {
        require(computer().driver_version / 1000 >= CUDART_VERSION / 1000, cudaErrorInsufficientDriver);
        require(!computer().cards.empty(), cudaErrorNoDevice);
        *count = static_cast<int>(computer().cards.size());
    });
}

cudaError_t cudaGetDevice(int* device) {
    return call([&] { *device = current_index(); });
}

cudaError_t cudaSetDevice(int device) {
    double delay = 0;
    const cudaError_t status = release([&] {  // destructors call it too
        if (!std::exchange(card_at(device).seen.was_selected, true)) delay = computer().start_seconds;
        current_index() = device;
    });
    std::this_thread::sleep_for(std::chrono::duration<double>(delay));
    return status;
}

cudaError_t cudaDeviceSynchronize() {
    return call([] { use_stream(nullptr); });  // it stalls other streams, as the default stream does
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return call([&] { *properties = properties_of(card_at(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return call([&] {
        const Card& card = card_at(device);
        const cudaDeviceProp all = properties_of(card);
        const std::map<cudaDeviceAttr, int> known{
            {cudaDevAttrComputeCapabilityMajor, all.major},
            {cudaDevAttrComputeCapabilityMinor, all.minor},
            {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
            {cudaDevAttrClockRate, std::max(1, static_cast<int>(card.clock / 1000))},  // kHz
            {cudaDevAttrSingleToDoublePrecisionPerfRatio, card.f64_ratio},
            {cudaDevAttrMaxGridDimX, all.maxGridSize[0]},
            {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
            {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
            {cudaDevAttrMaxSharedMemoryPerBlock, all.sharedMemPerBlock},
            {cudaDevAttrMaxSharedMemoryPerBlockOptin, all.sharedMemPerBlockOptin},
            {cudaDevAttrWarpSize, all.warpSize},
            {cudaDevAttrKernelExecTimeout, 0}};
        if (!known.contains(attribute)) throw Fault{"unknown attribute " + std::to_string(attribute)};
        *value = known.at(attribute);
    });
}

}  // extern "C"
}  // namespace ptxrun
