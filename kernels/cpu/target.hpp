// The CPU kernels, compiled once for each instruction set.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "kernels/cpu/feed.hpp"
#include "kernels/job.hpp"
#include "kernels/source.hpp"
#include "kernels/trajectory.hpp"

namespace pendula {

struct CpuTarget {
    std::string_view name;

    // Integrates samples from the feed until it runs dry; returns the steps taken.
    std::uint64_t (*work)(const Job& job, const Source& source, Feed& feed, double* values);

    // `angles` are those of the setup, in radians, with the whole turns that they should start from.
    std::unique_ptr<Trajectory> (*replay)(const Job& job, const Setup& setup, const std::array<double, 2>& angles);

    // Always in f64.
    void (*carry_tangents)(const Job& job, Setup& setup, TangentBasis& basis, double dt, std::uint32_t steps);
};

// Those that this processor can run, fastest first. The last is the scalar path.
const std::vector<CpuTarget>& cpu_targets();

enum class InstructionSet : std::uint8_t { scalar, avx2, avx512, neon };

// Defined by target.cpp, for the set that it is compiled for.
template <InstructionSet>
CpuTarget make_cpu_target();

}  // namespace pendula
