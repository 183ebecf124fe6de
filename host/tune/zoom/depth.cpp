#include "host/tune/zoom/depth.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/recipe/axes.hpp"

namespace pendula {

// Late flips lie on the slowest orbits, which take about 6 s to spread tenfold; an exponent or a state is read on the
// fastest.
std::string t_max_for_depth(const Recipe& recipe) {
    const MeasureEntry& measure = recipe.measure();
    const AxisSetting axis = axes_of(recipe)[0];
    const double decades = std::log10((axis.is_log ? 2 : axis.parameter->axis.span) / 360 / axis.span.to_double());
    const double per_decade = measure.kind == ValueKind::event_time ? 6 : measure.hooks.deep_zoom ? 2.5 : 0;
    return fmt::format(
        "{}", std::stod(std::string(measure.default_t_max)) + 5 * std::floor(std::max(0.0, decades) * per_decade / 5));
}

}  // namespace pendula
