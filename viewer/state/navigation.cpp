#include "viewer/state/navigation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/base/error.hpp"

namespace pendula::viewer {
namespace {

constexpr double widest_angle = 1440;  // degrees

struct Extent {
    Precise center;
    double pitch;
};

Precise power_below(double value, int more_digits) {
    return Precise(fmt::format("1e{}", static_cast<int>(std::floor(std::log10(value))) - more_digits));
}

// Four digits. Square pixels round up, to show all that was asked; others down, to stay among valid values.
Precise tidy_pitch(double pitch, bool rounds_up) {
    const Precise grain = power_below(pitch, 3);
    const double grains = pitch / grain.to_double();
    return grain * (rounds_up ? std::ceil(grains - 1e-9) : std::floor(grains + 1e-9));
}

Precise tidy_center(const Axis& axis, const Precise& center, double pitch) {
    const Precise grain = power_below(axis.is_log ? pitch * center.to_double() : pitch, 2);
    return (center / grain).rounded() * grain;
}

double pitch_of(const Axis& axis) {
    return axis.span.to_double() / axis.pixels;
}

bool has_square_pixels(const Window& window) {
    return window.x.is_angle() && window.y.is_angle() && std::fabs(pitch_of(window.x) / pitch_of(window.y) - 1) < 1e-9;
}

Recipe with_window(Recipe recipe, const Window& old, Size size, Extent x, Extent y) {
    const bool is_square = has_square_pixels(old);
    if (is_square) x.pitch = y.pitch = std::max(x.pitch, y.pitch);
    const std::string width = (tidy_pitch(x.pitch, is_square) * size.width).text();
    const std::string height = (tidy_pitch(y.pitch, is_square) * size.height).text();
    recipe.set("size", fmt::format("{}x{}", size.width, size.height));
    recipe.set("span", is_square ? width : width + "," + height);
    recipe.set("center", x.center.text() + "," + y.center.text());
    return recipe;
}

// The old pixel `middle` moves to the middle.
Recipe rescaled(const Recipe& recipe, const Window& window, Spot middle, double x_share, double y_share) {
    const auto extent = [](const Axis& axis, double position, double share) {
        if (axis.wraps() && share > 1 && axis.span.to_double() * share > widest_angle) {
            throw InputError("the map repeats every 360°, so there is nothing farther out");
        }
        return Extent{tidy_center(axis, axis.value_at(position), pitch_of(axis) * share), pitch_of(axis) * share};
    };
    return with_window(recipe, window, window.size(), extent(window.x, middle.x, x_share),
                       extent(window.y, middle.y, y_share));
}

}  // namespace

Recipe fitted(const Recipe& recipe, Size pane) {
    if (recipe.size() == pane && !recipe.is_auto("span") && !recipe.is_auto("center")) return recipe;
    const Window window(axes_of(recipe));
    return with_window(recipe, window, pane, {window.x.center, window.x.span.to_double() / pane.width},
                       {window.y.center, window.y.span.to_double() / pane.height});
}

Recipe zoomed(const Recipe& recipe, Spot fixed, double factor) {
    const Window window(axes_of(recipe));
    const Spot middle{fixed.x + (window.x.pixels / 2.0 - fixed.x) / factor,
                      fixed.y + (window.y.pixels / 2.0 - fixed.y) / factor};
    return rescaled(recipe, window, middle, 1 / factor, 1 / factor);
}

Recipe zoomed_to(const Recipe& recipe, Box box) {
    const Window window(axes_of(recipe));
    return rescaled(recipe, window, box.at(0.5, 0.5), box.width / window.x.pixels, box.height / window.y.pixels);
}

Recipe panned(const Recipe& recipe, int right, int down) {
    const auto [x, y] = Window(axes_of(recipe));
    const auto moved = [](const Axis& axis, int pixels) {
        const Precise center = axis.value_at(axis.pixels / 2.0 - pixels);
        const bool is_zero = !axis.is_log && std::fabs(center.to_double()) < 1e-20 * pitch_of(axis);
        return is_zero ? "0" : center.text(axis.is_log ? 30 : 42);
    };
    Recipe result = recipe;
    result.set("center", moved(x, right) + "," + moved(y, down));
    return result;
}

std::string point_text(const Window& window, const Precise& x, const Precise& y) {
    const auto text = [](const Axis& axis, const Precise& value) {
        return tidy_center(axis, value, pitch_of(axis) / 1e4).text();
    };
    return text(window.x, x) + "," + text(window.y, y);
}

// Late flips lie on the slowest orbits, which take about 6 s to spread tenfold; an exponent or a state is read on the
// fastest.
std::string t_max_for_depth(const Recipe& recipe) {
    if (recipe.model().is_typed())
        return recipe.only([](const Parameter& each) { return each.name != "t-max"; }).text("t-max");
    const MeasureEntry& measure = recipe.measure();
    const AxisSetting axis = axes_of(recipe)[0];
    const double decades = std::log10((axis.is_log ? 2 : axis.parameter->axis.span) / 360 / axis.span.to_double());
    const double per_decade = measure.kind == ValueKind::event_time ? 6 : measure.hooks.deep_zoom ? 2.5 : 0;
    return fmt::format(
        "{}", std::stod(std::string(measure.default_t_max)) + 5 * std::floor(std::max(0.0, decades) * per_decade / 5));
}

}  // namespace pendula::viewer
