// One pendulum and its start, as numbered slots. Those named here are common, and a model names the rest.
#pragma once

#include <array>

#include "kernels/numbers/portable.hpp"

namespace pendula {

// The limits of a typed system, and of a built-in model.
inline constexpr int most_variables = 32, most_parameters = 64;
inline constexpr int most_arm_variables = 8;

// The first slots hold the start values. Of an arm's angle they hold the cosine; of a typed system's, the radians.
namespace slot {

constexpr int sine_of(int angle) {
    return most_arm_variables + angle;
}

// NOLINTNEXTLINE(performance-enum-size, cert-int09-c, readability-enum-initial-value): they are indices
enum : int {
    none = -1,
    across = most_variables,  // the position in a prefix's window, from −1 to 1
    up,
    variant,    // which of the model's variants it is
    damping,    // 1/s; 0 for a model that has none
    g,          // m/s²; likewise
    friction1,  // N m s, at the inner joint; likewise
    friction2,  // at the outer one
    first_free,
};

}  // namespace slot

inline constexpr int slot_count = slot::first_free + most_parameters;

// In SI units.
template <class Number>
struct BasicSetup {
    std::array<Number, slot_count> slots{};

    HOST_DEVICE Number& operator[](int slot) { return slots[slot]; }
    HOST_DEVICE const Number& operator[](int slot) const { return slots[slot]; }
};
using Setup = BasicSetup<double>;

// The ways in which a built-in model loses energy.
inline constexpr std::array loss_slots{slot::damping, slot::friction1, slot::friction2};

constexpr bool loses_energy(const Setup& setup) {
    return setup.slots[slot::damping] > 0 || setup.slots[slot::friction1] > 0 || setup.slots[slot::friction2] > 0;
}

// What a parameter's slot holds when the model is to work it out, as a centre of mass from a shape.
inline constexpr double automatic_value = -1;

}  // namespace pendula
