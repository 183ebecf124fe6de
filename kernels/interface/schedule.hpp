// How a run is cut into steps.
#pragma once

#include <cstdint>

#include "kernels/numbers/portable.hpp"

namespace pendula {

// Steps are counted in integers, and only the last is shortened, so that a run ends at exactly t_max.
struct Schedule {
    double t_max = 0;  // s
    double dt = 0;     // s
    std::uint32_t steps = 0;
    double last_step = 1;                  // its length, in (0, 1] of dt
    std::uint32_t pause_every = 1U << 31;  // steps between rescalings and other checks; a power of two
};

inline namespace PENDULA_TARGET {

// The same run in other steps, of which there must be fewer than 2^32.
HOST_DEVICE Schedule with_step(const Schedule& schedule, double wanted_dt) {
    const double dt = wanted_dt < schedule.t_max ? wanted_dt : schedule.t_max;
    const double exact = schedule.t_max / dt;
    const double slack = 1e-9 + 1e-15 * exact;  // a remainder this small is the rounding of the two decimals
    auto steps = static_cast<std::uint32_t>(exact - slack);
    if (steps < exact - slack) ++steps;
    const double last_step = exact - (steps - 1);
    return {schedule.t_max, dt, steps, last_step > 1 - slack ? 1 : last_step, schedule.pause_every};
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
