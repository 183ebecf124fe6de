// The CPU kernels, compiled once for each instruction set.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/cpu/feed.hpp"
#include "kernels/interface/instruction_set.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/interface/source.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

struct CpuTarget {
    std::string_view name;
    InstructionSet set;
    int f64_lanes;  // in one vector

    // Integrates samples from the feed until it runs dry; returns the steps taken.
    std::uint64_t (*work)(const Job& job, const Source& source, Feed& feed, ResultArrays results);

    // `model` is an index into `Kernels`.
    std::unique_ptr<Dynamics> (*dynamics)(int model, const Setup& setup);

    // For up to `orbits_at_once` undamped orbits of one pendulum with two planar arms; see passages.hpp.
    void (*follow_passages)(const Job& job, std::uint32_t first, std::uint32_t last, std::span<Setup> setups,
                            std::span<std::vector<Passage>> passages);
    int orbits_at_once;
};

// Those that this processor can run, fastest first. The last is the scalar path.
const std::vector<CpuTarget>& cpu_targets();

// Defined by target.cpp, for the set that it is compiled for.
template <InstructionSet>
CpuTarget make_cpu_target();

}  // namespace pendula
