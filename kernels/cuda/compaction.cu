#include "kernels/cuda/compaction.hpp"

#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <utility>

#include "kernels/numbers/portable.hpp"

namespace pendula {
namespace {

// Lends Thrust the same scratch for every call, since cudaMalloc would cost more than a short round.
struct ScratchAllocator {
    using value_type = char;

    DeviceBuffer* scratch;
    bool lent = false;

    char* allocate(std::ptrdiff_t bytes) {
        if (std::exchange(lent, true)) throw CudaError("Thrust asked for two scratch buffers at once");
        return scratch->reserve<char>(bytes);
    }
    void deallocate(char* /*memory*/, std::size_t /*bytes*/) { lent = false; }
};

struct IsLive {
    HOST_DEVICE bool operator()(std::uint32_t lane) const { return lane != retired; }
};

template <class Algorithm>
auto with_scratch(DeviceBuffer& scratch, const Stream& stream, Algorithm algorithm) {
    forget_last_error();
    ScratchAllocator allocator{&scratch};
    try {
        return algorithm(thrust::cuda::par(allocator).on(stream.handle()));
    } catch (const thrust::system_error& error) {
        check_cuda(static_cast<cudaError_t>(error.code().value()), "running a round");
        throw;
    }
}

}  // namespace

std::uint32_t compact(const std::uint32_t* lanes, std::uint32_t count, std::uint32_t* survivors, DeviceBuffer& scratch,
                      const Stream& stream) {
    return with_scratch(scratch, stream, [&](const auto& policy) {
        return static_cast<std::uint32_t>(thrust::copy_if(policy, lanes, lanes + count, survivors, IsLive{}) -
                                          survivors);
    });
}

std::uint64_t total(const std::uint32_t* counts, std::uint32_t count, DeviceBuffer& scratch, const Stream& stream) {
    return with_scratch(scratch, stream, [&](const auto& policy) {
        return thrust::reduce(policy, counts, counts + count, std::uint64_t{0});
    });
}

}  // namespace pendula
