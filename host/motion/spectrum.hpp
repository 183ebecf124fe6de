// All Lyapunov exponents of one pendulum: a basis of tangents is carried along and kept orthonormal (Benettin's
// method), and each exponent is the mean logarithm of one vector's growth.
#pragma once

#include <functional>
#include <vector>

#include "host/motion/trace.hpp"

namespace pendula {

inline constexpr std::string_view spectrum_t_max = "500";  // s, unless given

using Exponents = std::vector<double>;  // 1/s, largest first; two a degree of freedom

// In f64, with a step that keeps the energy over the whole run.
TracePlan plan_spectrum(const Recipe& recipe);

// Calls `on_row` with the estimate at each of `times` after the first, and returns the last.
Exponents lyapunov_spectrum(const TracePlan& plan, const RowTimes& times,
                            const std::function<void(double, const Exponents&)>& on_row = {},
                            const Control& control = {});

}  // namespace pendula
