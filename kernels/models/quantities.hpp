// The parameters that several models have. A model declares any others itself, from `slot::first_own` on.
#pragma once

#include "kernels/interface/info.hpp"

namespace pendula {

namespace slot {
enum : int { m1 = first_free, m2, l1, l2, first_own };  // NOLINT(performance-enum-size)
}

namespace quantity {

constexpr Quantity mass(int slot, std::string_view name, std::string_view symbol, std::string_view help) {
    return {slot, name, symbol, "kg", {.mass = 1}, "1", tiny, {2.6, 4.8, 1}, help};
}

constexpr Quantity length(int slot, std::string_view name, std::string_view symbol, std::string_view help) {
    return {slot, name, symbol, "m", {.length = 1}, "1", tiny, {1.6, 2.8, 1}, help};
}

// clang-format off
inline constexpr Quantity m1 = mass(slot::m1, "m1", "m₁", "mass of the inner arm");
inline constexpr Quantity m2 = mass(slot::m2, "m2", "m₂", "mass of the outer arm");
inline constexpr Quantity l1 = length(slot::l1, "l1", "l₁", "length of the inner arm");
inline constexpr Quantity l2 = length(slot::l2, "l2", "l₂",
    "length of the outer arm; twice com2 by default when that and inertia2 are given");
inline constexpr Quantity g{slot::g, "g", "g", "m/s²", {.length = 1, .time = -2}, "9.81", 0, {10, 20, 10}, "gravity"};
inline constexpr Quantity damping{slot::damping, "damping", "Damping", "1/s", {.time = -1}, "0", 0, {0.5, 1, 0.1},
    "c, which adds -c omega to each angular acceleration"};
inline constexpr Quantity friction1{slot::friction1, "friction1", "Friction₁", "N m s", {2, 1, -1}, "0", 0, {0.5, 1, 0.1},
                                    "viscous friction at the pivot: a torque against omega1"};
inline constexpr Quantity friction2{slot::friction2, "friction2", "Friction₂", "N m s", {2, 1, -1}, "0", 0, {0.5, 1, 0.1},
                                    "viscous friction at the joint: a torque against omega2 - omega1"};
// clang-format on

}  // namespace quantity
}  // namespace pendula
