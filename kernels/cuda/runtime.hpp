// Checked calls into the CUDA runtime, and owners of what it hands out. All act on the calling thread's current GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include "kernels/cuda/engine.hpp"

namespace pendula {

// Unlike most failures, it leaves the GPU usable.
struct OutOfDeviceMemory : CudaError {
    using CudaError::CudaError;
};

inline void check_cuda(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status);
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
    throw CudaError(message);
}

// A launch reports through the thread's last error, where an earlier failure may linger, even one of another GPU.
inline void forget_last_error() {
    cudaGetLastError();
}

// A destructor has nobody to tell of a failure.
template <class Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
    void operator()(Handle handle) const { Destroy(handle); }
};

template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;

// A queue of work that waits for no other.
class Stream {
  public:
    explicit Stream(bool goes_first) {
        cudaStream_t stream = nullptr;
        check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, goes_first ? -1 : 0),
                   "creating a stream");
        stream_.reset(stream);
    }

    cudaStream_t handle() const { return stream_.get(); }

    // Waits for the work before it, and for the copy.
    template <class T>
    void download(const T* from, std::span<T> to) const {
        check_cuda(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, handle()),
                   "copying from the device");
        check_cuda(cudaStreamSynchronize(handle()), "copying from the device");
    }

  private:
    Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

// A moment in a stream's work, by the GPU's own clock.
class Timestamp {
  public:
    Timestamp() {
        cudaEvent_t event = nullptr;
        check_cuda(cudaEventCreate(&event), "creating an event");
        event_.reset(event);
    }

    void record(const Stream& stream) { check_cuda(cudaEventRecord(event_.get(), stream.handle()), "timing a round"); }

    // The stream must have passed both.
    double seconds_since(const Timestamp& earlier) const {
        float milliseconds = 0;
        check_cuda(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()), "timing a round");
        return milliseconds / 1000.0;
    }

  private:
    Owned<cudaEvent_t, cudaEventDestroy> event_;
};

// Device memory that grows on demand, and loses its contents when it does. It is kept between batches, since freeing
// waits for every stream.
class DeviceBuffer {
  public:
    template <class T>
    T* reserve(std::size_t count) {
        if (count * sizeof(T) > bytes_) {
            *this = {};
            void* data = nullptr;
            check_cuda(cudaMalloc(&data, count * sizeof(T)), "allocating device memory");
            data_.reset(data);
            bytes_ = count * sizeof(T);
        }
        return static_cast<T*>(data_.get());
    }

    // The runtime has read the values by the time it returns, as they are not in pinned memory.
    template <class T>
    T* upload(const T* values, std::size_t count, const Stream& stream) {
        if (count == 0) return nullptr;
        T* copy = reserve<T>(count);
        check_cuda(cudaMemcpyAsync(copy, values, count * sizeof(T), cudaMemcpyHostToDevice, stream.handle()),
                   "copying to the device");
        return copy;
    }

  private:
    Owned<void*, cudaFree> data_;
    std::size_t bytes_ = 0;
};

}  // namespace pendula
