// A card's warps, and the launch of a grid.
#pragma once

#include <bit>
#include <span>

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

using Shape = std::array<u32, 3>;

inline constexpr std::size_t static_shared_limit = 48 << 10;

template <class Visitor>
void for_each_lane(Mask mask, Visitor visit) {
    for (; mask; mask &= mask - 1) visit(std::countr_zero(mask));
}

struct Warp {
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    std::vector<Line> registers;
    std::vector<std::byte> local;  // one lane's after another's
    std::span<std::byte> shared, param;
    std::array<u32, warp_size> pc{};
    Mask alive = 0, at_barrier = 0, gathering = 0;
    u32 first_thread = 0;
    int card = 0;

    template <class Slot>
    Slot* row(Operand operand) {
        return reinterpret_cast<Slot*>(reinterpret_cast<std::byte*>(registers.data()) + operand.offset);
    }
    u64 get(Operand operand, int lane) { return operand.wide ? row<u64>(operand)[lane] : row<u32>(operand)[lane]; }
    void set(Operand operand, int lane, u64 value) {
        operand.wide ? row<u64>(operand)[lane] = value : row<u32>(operand)[lane] = value;
    }
    Mask lanes_where(Operand predicate);

    // The bytes that a lane's load, store or atomic names, once their place and alignment have been checked.
    std::byte* access(const Instruction& in, int lane, bool writes);
};

struct Launch {
    int card;
    Shape grid, block;
    std::span<std::byte> parameters;
    std::size_t dynamic_shared;  // bytes
};

void run(Kernel& kernel, const Launch& launch);

bool is_special_register(Text name);

}  // namespace ptxrun
