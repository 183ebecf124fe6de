// The device code, as the engine sees it: launches that return at once, whatever the model and the measure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernels/cuda/probes.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/interface/source.hpp"
#include "kernels/typed/shape.hpp"

namespace pendula {

inline constexpr unsigned block_size = 128;  // threads

// A batch's device arrays. A lane keeps its place; only the list of live places is compacted.
struct Batch {
    Job job;
    void* lanes;
    ResultArrays results;
    std::uint32_t* steps;
    std::uint32_t* live;
    std::uint32_t live_count;
    std::uint32_t count;  // of all lanes
};

struct Round {
    std::uint32_t length, last_step;
};

struct DeviceKernels {
    std::size_t lane_bytes;

    // Starts the source's samples from `first` on, one a place. The source's arrays are on the device.
    std::function<void(const Batch&, const Source& source, std::uint32_t first, const Stream&)> seed;

    // Takes each live lane to its outcome, or to the round's end. A typed system's may stop short of that.
    std::function<void(const Batch&, Round, const Stream&)> advance;
    std::uint32_t longest_round = ~0U;  // steps
};

DeviceKernels kernels_for(const Job& job);

// Where generated and compiled code meet: a row holds one number of every lane.
struct GeneratedRows {
    Shape shape;
    void* state;           // followed by the fixed rows, and by the readings of a step before
    std::uint32_t* stops;  // the step of each lane's next pause
};

// The compiled half of a typed system's kernels. Each follows the generated half.
std::size_t generated_lane_bytes(const Job& job, const Shape& shape);
void start_generated(const Batch& batch, const GeneratedRows& rows, const Source& source, std::uint32_t first,
                     const Stream& stream);
void review_generated(const Batch& batch, const GeneratedRows& rows, const Stream& stream);

// Replaces each number on the device by the probe's result.
void launch_probe(Probe probe, float* numbers, std::uint32_t count, const Stream& stream);

// Has the driver load the code, which for PTX means compiling it or finding it in its cache.
cudaError_t load_kernels();

}  // namespace pendula
