// Arithmetic on all the lanes of a warp, with a GPU's NaNs and flushing.
#pragma once

#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "tests/ptxrun/machine.hpp"

namespace ptxrun {

using i32 = std::int32_t;
using i64 = std::int64_t;

template <class T>
using Slot = std::conditional_t<sizeof(T) >= 4, T, u32>;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
constexpr Type type_of{std::is_same_v<T, bool>       ? 'p'
                       : std::is_floating_point_v<T> ? 'f'
                                                     : 'b',
                       8 * sizeof(T)};

template <class T>
T from_bits(u64 bits) {
    return std::bit_cast<T>(static_cast<Bits<T>>(bits));
}

template <class T>
T flushed(T x) {
    if constexpr (std::is_same_v<T, float>) return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
    return x;
}

// A GPU's f32 arithmetic has one NaN, which is positive. An x86 would make a negative one, or pass on an operand's.
template <class T>
T canonical(T x) {
    if constexpr (std::is_same_v<T, float>) return std::isnan(x) ? from_bits<float>(0x7fffffff) : x;
    return x;
}

// Computes every lane, which vectorises, and keeps the active ones. So no Function may trap.
template <class Function, class Result, class... Sources>
void lanewise(Warp& warp, const Instruction& in, Mask mask) {
    alignas(64) std::array<Slot<Result>, warp_size> results;
    [&]<std::size_t... i>(std::index_sequence<i...>) {
        const std::tuple rows{warp.row<Slot<Sources>>(in.operands[i + 1])...};
        if constexpr ((std::is_same_v<Sources, float> || ...)) {
            if (in.flush) {
                return for_each_lane(~0U, [&](int lane) {
                    results[lane] = canonical(flushed(Function{}(flushed<Sources>(std::get<i>(rows)[lane])...)));
                });
            }
        }
        for (int lane = 0; lane < warp_size; ++lane) {
            results[lane] = canonical(Function{}(static_cast<Sources>(std::get<i>(rows)[lane])...));
        }
    }(std::index_sequence_for<Sources...>{});
    auto* const row = warp.row<Slot<Result>>(in.operands[0]);
    for (Bits<Result> lane = 0; lane < warp_size; ++lane) {
        row[lane] = Bits<Result>{mask} >> lane & 1 ? results[lane] : row[lane];
    }
}

}  // namespace ptxrun
