// What each integrator's accuracy costs, for one pendulum.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/motion/trace.hpp"

namespace pendula {

inline constexpr std::string_view comparison_t_max = "5";  // s, unless given

// Errors are the largest difference from the reference in any angle (rad) or rate (rad/s), at 200 times.
struct Trial {
    std::string_view method;
    double dt = not_a_number, tolerance = not_a_number;  // whichever the method takes
    bool has_failed = false;                             // it blew up, and has no errors
    double final_error = not_a_number, largest_error = not_a_number, rms_error = not_a_number;
    double energy_drift = not_a_number;  // J, at most
    std::uint64_t evaluations = 0;
    double seconds = 0;
};

// Tries every method at a ladder of steps or tolerances, or at the recipe's dt alone. The reference is extrapolated
// in 32 digits.
std::vector<Trial> compare_methods(const Recipe& recipe, const Control& control = {});

}  // namespace pendula
