// What the stand-ins for the CUDA runtime's calls share. All work is done before a call returns, and a call that has
// no stand-in fails the link, by name.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <source_location>
#include <string>

#include "tests/ptxrun/computer.hpp"
#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

// Ends a call with an error. A `reason` marks a mistake of the caller's, which is printed in case the error is dropped.
struct Refusal {
    cudaError_t error;
    std::string reason;
};

void require(bool condition, cudaError_t error, const std::string& reason = "");

// Runs a call, while no other does. This is where a fault is injected.
cudaError_t call(const std::function<void()>& body, std::source_location caller = std::source_location::current());

// The same for one that destructors make, which never fails on purpose.
cudaError_t release(const std::function<void()>& body, std::source_location caller = std::source_location::current());

// The current card, unless it has been lost.
Card& working_card();

// Checks that the stream is one of the working card's, and notes that it was given work.
void use_stream(cudaStream_t stream);

inline u64 address(const void* pointer) {
    return reinterpret_cast<u64>(pointer);
}

// A handle that has not been given out before.
template <class Handle>
Handle new_handle() {
    static std::uintptr_t last = 16;          // past those that the runtime's header defines
    return reinterpret_cast<Handle>(++last);  // NOLINT(performance-no-int-to-ptr): never followed
}

inline constexpr int processor_threads = 1536;
inline constexpr std::size_t shared_limit = 99 << 10;  // bytes a block

cudaDeviceProp properties_of(const Card& card);

}  // namespace ptxrun
