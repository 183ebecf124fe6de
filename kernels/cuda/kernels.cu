// What each GPU thread does.
#include "kernels/cuda/kernels.hpp"

#include <cuda_runtime.h>

#include <optional>

#include "kernels/cuda/compaction.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/measures/lane.hpp"
#include "kernels/typed/generated.hpp"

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
                       const std::optional<typename Measure::Result>& outcome,
                       int channels = Measure::Result::channels) {
    batch.live[position] = outcome ? retired : place;
    batch.steps[place] = lane.step;
    if (outcome) {
        store_outcome<typename Measure::Real>(batch.results, place, *outcome, channels);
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

// A typed system's lane, after generated code has seeded it or stepped it.
template <class Measure>
struct Attend {
    using Real = Measure::Real;

    Batch batch;
    GeneratedRows generated;

    HOST_DEVICE Rows<Real> rows_from(int row, std::uint32_t place) const {
        return {static_cast<Real*>(generated.state) + std::size_t{batch.count} * row + place, batch.count,
                &generated.shape};
    }

    HOST_DEVICE void bind_to(Lane<Measure>& lane, std::uint32_t place) const {
        bind(lane, rows_from(0, place), rows_from(generated.shape.state_rows(), place));
    }

    HOST_DEVICE void file(std::uint32_t position, std::uint32_t place, const Lane<Measure>& lane,
                          const std::optional<typename Measure::Result>& outcome) const {
        store(batch, position, place, lane, outcome, generated.shape.channels());
        generated.stops[place] = lane.next_pause;
    }
};

template <class Measure>
struct StartGenerated : Attend<Measure> {
    Source source;
    std::uint32_t first_sample;

    HOST_DEVICE void operator()(std::uint32_t place) const {
        Lane<Measure> lane{};
        this->bind_to(lane, place);
        const std::uint32_t index = first_sample + place;
        this->file(place, place, lane,
                   start_seeded(lane, slot_of(source, index, slot::across), slot_of(source, index, slot::up),
                                source.prefix, this->batch.job));
    }
};

template <class Measure>
struct ReviewGenerated : Attend<Measure> {
    HOST_DEVICE void operator()(std::uint32_t position) const {
        const Shape& shape = this->generated.shape;
        const std::uint32_t place = this->batch.live[position];
        Lane<Measure> lane = static_cast<const Lane<Measure>*>(this->batch.lanes)[place];
        this->bind_to(lane, place);
        lane.step = this->batch.steps[place];

        // Of the step before, only the readings are there.
        const typename Measure::State before{
            this->rows_from(shape.state_rows() + shape.fixed_rows - shape.first_reading(), place)};
        const bool alerted = raised_lanes(negative(lane.state.arms[shape.alert_row()])) != 0;
        this->file(position, place, lane, lane.review(before, alerted, this->batch.job));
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
void advance(const Batch& batch, Round round, const Stream& stream) {
    launch(batch.live_count, Advance<Measure>{batch, round.last_step}, stream, "starting a round");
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

std::size_t generated_lane_bytes(const Job& job, const Shape& shape) {
    std::size_t bytes = 0;
    visit_generated(shape.kind, job.precision,
                    [&]<class Measure>(std::type_identity<Measure>) { bytes = sizeof(Lane<Measure>); });
    return bytes;
}

void start_generated(const Batch& batch, const GeneratedRows& rows, const Source& source, std::uint32_t first,
                     const Stream& stream) {
    visit_generated(rows.shape.kind, batch.job.precision, [&]<class Measure>(std::type_identity<Measure>) {
        launch(batch.count, StartGenerated<Measure>{{batch, rows}, source, first}, stream, "seeding a typed system");
    });
}

void review_generated(const Batch& batch, const GeneratedRows& rows, const Stream& stream) {
    visit_generated(rows.shape.kind, batch.job.precision, [&]<class Measure>(std::type_identity<Measure>) {
        launch(batch.live_count, ReviewGenerated<Measure>{{batch, rows}}, stream, "ending a round");
    });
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
