// One pendulum and its start, as numbered slots. Those named here are common, and a model names the rest.
#pragma once

#include <array>

#include "kernels/numbers/portable.hpp"

namespace pendula {

// kernels/concepts.hpp checks each model against these.
inline constexpr int most_variables = 8;
inline constexpr int slot_count = 32;

// The first `most_variables` slots hold the start values. An angle's slot holds its cosine.
namespace slot {

constexpr int sine_of(int angle) {
    return most_variables + angle;
}

// NOLINTNEXTLINE(performance-enum-size, cert-int09-c, readability-enum-initial-value): they are indices
enum : int {
    none = -1,
    across = 2 * most_variables,  // the position in a prefix's window, from −1 to 1
    up,
    variant,  // which of the model's variants it is
    damping,  // 1/s; 0 for a model that has none
    g,        // m/s²; likewise
    first_free,
};

}  // namespace slot

// In SI units.
template <class Number>
struct BasicSetup {
    std::array<Number, slot_count> slots{};

    HOST_DEVICE Number& operator[](int slot) { return slots[slot]; }
    HOST_DEVICE const Number& operator[](int slot) const { return slots[slot]; }
};
using Setup = BasicSetup<double>;

// What a parameter's slot holds when the model is to work it out, as a centre of mass from a shape.
inline constexpr double automatic_value = -1;

}  // namespace pendula
