// One operation of a formula.
#pragma once

#include <qd/dd_real.h>

#include <array>
#include <bit>
#include <cstdint>

namespace pendula {

enum class Op : std::uint8_t {
    constant,
    pattern,  // a constant that is given by its bits
    input,

    // What every processor has. IEEE 754 rounds each correctly, so they give the same bits everywhere.
    add,
    subtract,
    multiply,
    divide,
    mul_add,      // a b + c
    neg_mul_add,  // c − a b
    square_root,
    less,    // all ones, or all zeros
    select,  // b where a is all ones, and c where it is all zeros
    bit_and,
    bit_or,
    bit_xor,
    shift_left,  // by a constant number of bits
    shift_right,

    // What lowering.hpp builds from those.
    negate,
    magnitude,
    sign,
    larger,
    inverse,  // 1/a, but 0 at 0
    power,
    sine,
    cosine,
    arc_tangent,  // of a/b, as atan2
    exponential,
    logarithm,
    tanh,
    sinh,

    // The value of a, with the change of b. It spells out a derivative, so only dual numbers take it.
    changing_as,
};

constexpr int operand_count(Op op) {
    using enum Op;
    if (op <= input) return 0;
    if (op == mul_add || op == neg_mul_add || op == select) return 3;
    if (op == square_root) return 1;
    return op < negate || op == larger || op == power || op == arc_tangent || op == changing_as ? 2 : 1;
}

// How often a value changes, which is also where an input comes from.
enum class Level : std::uint8_t {
    constant,
    setup,  // from sample to sample
    lane,   // now and then, as the unit of time does
    state,  // at every step
};

struct GraphNode {
    Op op = Op::constant;
    Level level = Level::constant;
    std::array<int, 3> operands{};  // indices of earlier nodes
    std::uint64_t index = 0;        // of an input among those of its level; or a pattern's bits
    dd_real value = 0.0;            // of a constant, to the 32 digits that a deep zoom needs

    bool is_leaf() const { return op <= Op::input; }
    // Constants are compared by their bits, so that NaN is one node too.
    bool operator==(const GraphNode& other) const {
        using Bits = std::array<std::uint64_t, 2>;
        return op == other.op && level == other.level && operands == other.operands && index == other.index &&
               std::bit_cast<Bits>(value.x) == std::bit_cast<Bits>(other.value.x);
    }
};

// A formula's operation to 32 digits; NaN outside its domain.
dd_real apply(Op op, const dd_real& a, const dd_real& b, const dd_real& c);

}  // namespace pendula
