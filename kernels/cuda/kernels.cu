// What each GPU thread does.
#include "kernels/cuda/kernels.hpp"

#include <cuda_runtime.h>

#include <optional>

#include "kernels/cuda/compaction.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/measures/lane.hpp"

// Spares each thread a copy of the body. CUDA 12 still builds for cards that lack it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define IN_CONSTANT_MEMORY
#else
#define IN_CONSTANT_MEMORY __grid_constant__
#endif

namespace pendula {
inline namespace PENDULA_TARGET {

template <class Body>
__global__ void __launch_bounds__(block_size) for_each_index(std::uint32_t count, const IN_CONSTANT_MEMORY Body body) {
    const std::uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index < count) body(index);
}

// Starts body(0) … body(count − 1).
template <class Body>
void launch(std::uint32_t count, const Body& body, const Stream& stream, const char* doing) {
    forget_last_error();
    for_each_index<<<(count + block_size - 1) / block_size, block_size, 0, stream.handle()>>>(count, body);
    check_cuda(cudaGetLastError(), doing);
}

// Files the lane at `position` of the live list: its outcome if it has one, or else its state.
template <class Measure>
HOST_DEVICE void store(const Batch& batch, std::uint32_t position, std::uint32_t place, const Lane<Measure>& lane,
                       const std::optional<typename Measure::Result>& outcome) {
    batch.live[position] = outcome ? retired : place;
    if (outcome) {
        store_outcome<typename Measure::Real>(batch.results, place, *outcome);
        batch.steps[place] = lane.step;
    } else {
        static_cast<Lane<Measure>*>(batch.lanes)[place] = lane;
    }
}

template <class Measure>
struct Seed {
    Batch batch;
    Source source;
    std::uint32_t first_sample;

    HOST_DEVICE void operator()(std::uint32_t place) const {
        Lane<Measure> lane{};
        const auto outcome = lane.start(sample(source, first_sample + place), source.prefix, batch.job);
        store(batch, place, place, lane, outcome);
    }
};

// The state stays in registers from the round's first step to its last.
template <class Measure>
struct Advance {
    Batch batch;
    std::uint32_t last_step;

    HOST_DEVICE void operator()(std::uint32_t position) const {
        const std::uint32_t place = batch.live[position];
        Lane<Measure> lane = static_cast<const Lane<Measure>*>(batch.lanes)[place];
        const auto outcome = lane.run_until(last_step, batch.job);
        store(batch, position, place, lane, outcome);
    }
};

struct RunProbe {
    Probe probe;
    float* numbers;

    HOST_DEVICE void operator()(std::uint32_t index) const { numbers[index] = probed(probe, numbers[index]); }
};

template <class Measure>
void seed(const Batch& batch, const Source& source, std::uint32_t first, const Stream& stream) {
    launch(batch.live_count, Seed<Measure>{batch, source, first}, stream, "seeding pendulums");
}

template <class Measure>
void advance(const Batch& batch, std::uint32_t last_step, const Stream& stream) {
    launch(batch.live_count, Advance<Measure>{batch, last_step}, stream, "starting a round");
}

}  // namespace PENDULA_TARGET

DeviceKernels kernels_for(const Job& job) {
    DeviceKernels kernels{};
    visit_kernel(job, [&]<class Kernel>(Kernel) {
        using Measure = Kernel::template On<typename Kernel::Real>;
        kernels = {sizeof(Lane<Measure>), seed<Measure>, advance<Measure>};
    });
    return kernels;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes through it
void launch_probe(Probe probe, float* numbers, std::uint32_t count, const Stream& stream) {
    launch(count, RunProbe{probe, numbers}, stream, "starting a kernel");
}

cudaError_t load_kernels() {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, for_each_index<RunProbe>);
}

}  // namespace pendula
