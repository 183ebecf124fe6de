// Checked calls into the CUDA runtime. The tests compile the engine for the CPU by declaring that runtime, and
// `launch`, before they include it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "kernels/cuda/engine.hpp"

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

namespace pendula::inline PENDULA_TARGET {

inline void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    throw CudaError(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

#ifdef __CUDACC__
// Spares each thread a copy of the body. CUDA 12 still builds for cards that lack it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define IN_CONSTANT_MEMORY
#else
#define IN_CONSTANT_MEMORY __grid_constant__
#endif

inline constexpr unsigned block_size = 128;

template <class Body>
__global__ void __launch_bounds__(block_size) for_each_index(std::uint32_t count, const IN_CONSTANT_MEMORY Body body) {
    const std::uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index < count) body(index);
}

// Starts body(0) … body(count − 1) on the device.
template <class Body>
cudaError_t launch(std::uint32_t count, const Body& body) {
    cudaGetLastError();  // forget an earlier call's failure, which has been reported
    for_each_index<<<(count + block_size - 1) / block_size, block_size>>>(count, body);
    return cudaGetLastError();
}
#endif

// Device memory that grows on demand and is kept between batches. Growing loses its contents.
class DeviceBuffer {
  public:
    DeviceBuffer() = default;
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { cudaFree(data_); }  // a destructor has nobody to tell of a failure

    template <class T>
    T* reserve(std::size_t count) {
        if (count * sizeof(T) > bytes_) {
            void* old = data_;
            data_ = nullptr;
            bytes_ = 0;
            check(cudaFree(old), "freeing device memory");
            check(cudaMalloc(&data_, count * sizeof(T)), "allocating device memory");
            bytes_ = count * sizeof(T);
        }
        return static_cast<T*>(data_);
    }

    template <class T>
    const T* upload(const T* values, std::size_t count) {
        if (count == 0) return nullptr;
        T* copy = reserve<T>(count);
        check(cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice), "copying to the device");
        return copy;
    }

  private:
    void* data_ = nullptr;
    std::size_t bytes_ = 0;
};

}  // namespace pendula::inline PENDULA_TARGET
