// The engine's uses of Thrust. They work on indices alone, so Thrust is compiled once, whatever the models.
// Both wait for the stream.
#pragma once

#include <cstdint>

#include "kernels/cuda/runtime.hpp"

namespace pendula {

// Stands in a list of lanes for one that has finished.
inline constexpr std::uint32_t retired = ~std::uint32_t{0};

// Copies the lanes that have not retired, in order, and returns their number.
std::uint32_t compact(const std::uint32_t* lanes, std::uint32_t count, std::uint32_t* survivors, DeviceBuffer& scratch,
                      const Stream& stream);

std::uint64_t total(const std::uint32_t* counts, std::uint32_t count, DeviceBuffer& scratch, const Stream& stream);

}  // namespace pendula
