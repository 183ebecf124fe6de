// Moves one lane between a structure of packs and the same structure of scalars, which list their numbers in the
// same order.
#pragma once

#include <cstddef>
#include <cstring>

#include "kernels/numbers/portable.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Packed, class Scalar>
inline constexpr std::size_t lanes_in =
    sizeof(Packed) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression, cert-arr39-c)

template <class Real, class Packed, class Scalar>
void scatter(Packed& packed, int place, const Scalar& scalar) {
    static_assert(sizeof(Packed) % sizeof(Scalar) == 0);
    constexpr std::size_t width = lanes_in<Packed, Scalar>;
    auto* to = reinterpret_cast<std::byte*>(&packed) + place * sizeof(Real);
    const auto* from = reinterpret_cast<const std::byte*>(&scalar);
    UNROLLED for (std::size_t at = 0; at < sizeof(Scalar); at += sizeof(Real)) {
        std::memcpy(to + at * width, from + at, sizeof(Real));
    }
}

template <class Real, class Packed, class Scalar>
void gather(const Packed& packed, int place, Scalar& scalar) {
    constexpr std::size_t width = lanes_in<Packed, Scalar>;
    const auto* from = reinterpret_cast<const std::byte*>(&packed) + place * sizeof(Real);
    auto* to = reinterpret_cast<std::byte*>(&scalar);
    UNROLLED for (std::size_t at = 0; at < sizeof(Scalar); at += sizeof(Real)) {
        std::memcpy(to + at, from + at * width, sizeof(Real));
    }
}

}  // namespace pendula::inline PENDULA_TARGET
