// Where a typed system's lane keeps its numbers. Generated code and compiled code both go by this.
#pragma once

#include <cstdint>

#include "kernels/interface/info.hpp"

namespace pendula {

// A lane's rows of state are, in order: each pendulum's values; any tangent; any drift; the alert; and the readings.
// A pendulum's values are its variables, its phases and any clock. One that turns takes two rows, a cosine and a sine.
struct Shape {
    ValueKind kind;
    int variables;
    std::uint32_t turning;  // one bit for each variable
    bool has_clock;
    int values, pendulums = 1, changes = 0;
    int readings = 0;         // three for each trigger, as an `Arm`; or the growth in a side step
    bool is_one_way = false;  // its triggers count only from below
    int fixed_rows = 0;

    constexpr bool turns(int variable) const { return (turning >> variable & 1) != 0; }
    constexpr int row_of(int variable, int pendulum = 0) const {
        int row = pendulum * values + variable;
        for (std::uint32_t earlier = turning & ((1U << variable) - 1); earlier != 0; earlier &= earlier - 1) ++row;
        return row;
    }
    constexpr int numbers() const { return pendulums * values + changes + (kind == ValueKind::step_error ? 1 : 0); }
    constexpr int alert_row() const { return numbers(); }
    constexpr int first_reading() const { return numbers() + 1; }
    constexpr int state_rows() const { return first_reading() + readings; }
    constexpr int channels() const { return kind == ValueKind::state ? variables : 1; }
};

// The first of the rows that steps leave alone. The coefficients follow.
enum FixedRow : std::uint8_t {
    unit_row,  // half a step, in seconds
    live_row,  // negative, unless the lane is idle
    fate_row,  // the `Status` that follows from the start alone
};

// Seeding reads a setup's slots, and then these.
enum SeedInput : std::uint8_t {
    unit_input = slot_count,
    side_step_input,  // the share of a step by which the transient ends after one
    seed_inputs,      // their number
};

}  // namespace pendula
