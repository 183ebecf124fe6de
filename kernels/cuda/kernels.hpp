// The device code, as the engine sees it: launches that return at once, whatever the model and the measure.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cuda/probes.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/interface/source.hpp"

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
};

struct DeviceKernels {
    std::size_t lane_bytes;

    // Starts the source's samples from `first` on, one a place. The source's arrays are on the device.
    void (*seed)(const Batch& batch, const Source& source, std::uint32_t first, const Stream& stream);

    // One round: takes each live lane to its outcome or to `last_step`.
    void (*advance)(const Batch& batch, std::uint32_t last_step, const Stream& stream);
};

DeviceKernels kernels_for(const Job& job);

// Replaces each number on the device by the probe's result.
void launch_probe(Probe probe, float* numbers, std::uint32_t count, const Stream& stream);

// Has the driver load the code, which for PTX means compiling it or finding it in its cache.
cudaError_t load_kernels();

}  // namespace pendula
