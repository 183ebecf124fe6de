// The CPU engine's work on a typed system.
#pragma once

#include "kernels/cpu/target.hpp"

namespace pendula {

// As `CpuTarget::work`.
std::uint64_t work_on_typed(InstructionSet set, const Job& job, const Source& source, Feed& feed, ResultArrays results);

}  // namespace pendula
