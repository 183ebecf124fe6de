#include "host/plan/sample.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "host/plan/accuracy.hpp"
#include "kernels/cpu/feed.hpp"

namespace pendula {
namespace {

Shift shift_along(const Axis& axis, int position) {
    const double share = 1 / std::max(promised_parts, 2.0 * axis.pixels);
    const double unit = axis.is_angle() ? 1 / degrees_per_radian : axis.is_log ? std::numbers::ln10 : 1;
    return {axis.parameter, share * axis.span.to_double() * unit, axis.is_log, position, 2 * share};
}

}  // namespace

Setup Shift::applied(Setup setup, double times) const {
    double& value = setup[quantity->slot];
    if (quantity->is_direction()) {
        double& sine = setup[slot::sine_of(quantity->slot)];
        const CosineAndSine turn = direction_of_radians(times * amount);
        sine = sine * turn.cos + std::exchange(value, value * turn.cos - sine * turn.sin) * turn.sin;
    } else {
        value += times * amount * (is_relative ? value : 1);
    }
    if (position != slot::none) setup[position] += times * position_amount;
    return setup;
}

Sample sample_of(const Window& window, const Setup& base, int count) {
    const auto side = static_cast<std::uint32_t>(count - 3);
    const Starts grid = window.at_size({count - 3, count - 3}).starts(base, {0, 0, count - 3, count - 3});
    const Source source = grid.source();
    const std::uint64_t stride = scattering_stride(side);
    Sample result;
    for (std::uint32_t col = 0; col < side; ++col)
        result.starts.push_back(sample(source, col * stride % side * side + col));
    for (const std::uint32_t corner : {side - 1, side * (side - 1), side * side - 1})
        result.starts.push_back(sample(source, corner));

    if (window.x.span.to_double() > 0) result.shifts.push_back(shift_along(window.x, slot::across));
    if (window.y.span.to_double() > 0) result.shifts.push_back(shift_along(window.y, slot::up));
    return result;
}

}  // namespace pendula
