// What each GPU thread does, and for how long at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "kernels/cuda/compaction.hpp"
#include "kernels/lane.hpp"
#include "kernels/source.hpp"

namespace pendula::inline PENDULA_TARGET {

// A batch's device arrays. A lane keeps its slot; only the list of live slots is compacted.
template <class Measure>
struct Batch {
    Job job;
    Lane<Measure>* lanes;
    double* values;
    std::uint32_t* steps;
    std::uint32_t* live;

    // Files the lane at `position` of the live list: its value if it has one, or else its state.
    HOST_DEVICE void store(std::uint32_t position, std::uint32_t slot, const Lane<Measure>& lane,
                           std::optional<double> value) const {
        live[position] = value ? retired : slot;
        if (value) {
            values[slot] = *value;
            steps[slot] = lane.step;
        } else {
            lanes[slot] = lane;
        }
    }
};

template <class Measure>
struct Seed {
    Batch<Measure> batch;
    Source source;
    std::uint32_t first_sample;

    HOST_DEVICE void operator()(std::uint32_t slot) const {
        Lane<Measure> lane{};
        const std::optional<double> value = lane.start(sample(source, first_sample + slot), source.prefix, batch.job);
        batch.store(slot, slot, lane, value);
    }
};

// One round: the state stays in registers from its first step to its last.
template <class Measure>
struct Advance {
    Batch<Measure> batch;
    std::uint32_t last_step;

    HOST_DEVICE void operator()(std::uint32_t position) const {
        const std::uint32_t slot = batch.live[position];
        Lane<Measure> lane = batch.lanes[slot];
        const std::optional<double> value = lane.run_until(last_step, batch.job);
        batch.store(position, slot, lane, value);
    }
};

// Chooses the length of each round. Short rounds waste launches; long ones leave finished threads idle in their warps.
class RoundPacer {
  public:
    // Before anything is measured, assume a slow card: a desktop's watchdog ends a kernel after two seconds.
    explicit RoundPacer(std::uint32_t live) : affordable_(std::clamp(2e8 / std::max(live, 1U), 8.0, 8192.0)) {}

    std::uint32_t next(std::uint32_t steps_so_far, std::uint32_t live) const {
        const double wanted = std::max({128.0, steps_so_far / 4.0, 1e8 / live});
        return static_cast<std::uint32_t>(std::clamp(affordable_, 1.0, wanted));
    }

    void measured(std::uint32_t steps, double seconds) {
        affordable_ = steps * longest_round / std::max(seconds, 1e-6);
    }

  private:
    static constexpr double longest_round = 0.05;  // s
    double affordable_;                            // steps
};

}  // namespace pendula::inline PENDULA_TARGET
