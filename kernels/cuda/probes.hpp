// The f32 operations whose bits a compiler's flags, or the hardware, could change.
#pragma once

#include <cstdint>

#include "kernels/numbers/scalar.hpp"

namespace pendula {

enum class Probe : std::uint8_t { reciprocal, multiply_then_add, quotient, root };

inline namespace PENDULA_TARGET {

// Among the smallest numbers, the second has a subnormal product too.
HOST_DEVICE float probed(Probe probe, float x) {
    if (probe == Probe::reciprocal) return reciprocal(x);
    if (probe == Probe::multiply_then_add) return x * 0.7F + x;
    return probe == Probe::quotient ? x / 3 : square_root(magnitude(x));
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
