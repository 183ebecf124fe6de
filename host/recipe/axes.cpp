#include "host/recipe/axes.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

Precise coordinate(const AxisSetting& axis, const TypedNumber& number, std::string_view option) {
    if (number.unit.empty() || axis.is_angle()) return number.precise();
    throw InputError("@{} gives the angle {} for the axis {}, which is in {}", option, number.text(),
                     axis.parameter->name, axis.parameter->unit);
}

// A default as the decimal that it was written as.
Precise decimal(double value) {
    return Precise(fmt::format("{}", value));
}

AxisSetting default_axis(const Recipe& recipe, std::size_t index) {
    const std::vector<std::string> spelling = split(split(recipe.text("axes"), ',').at(index), ':');
    const Parameter& swept =
        recipe.model().is_typed() ? *find_quantity(recipe.model(), spelling[0]) : recipe.row(spelling[0]);
    if (!recipe.has(swept))
        throw InputError("@axes names {}, which the {} model lacks", swept.name, recipe.model().name);

    const bool is_log = spelling.size() > 1;
    AxisSetting axis{.parameter = &swept,
                     .is_log = is_log,
                     .center = decimal(is_log ? swept.axis.log_center : swept.axis.center),
                     .span = is_log ? 2 : decimal(swept.axis.span),
                     .pixels = index == 0 ? recipe.size().width : recipe.size().height};
    if (!recipe.is_auto("center")) {
        axis.center = coordinate(axis, recipe.numbers("center").at(index), "center");
        // Around a small centre, the default span would reach below zero.
        const double center = axis.center.to_double();
        if (!is_log && swept.least >= 0 && center > 0 && swept.axis.span / 2 > center - swept.least) {
            axis.span = axis.center * decimal(1.8);
        }
    }
    return axis;
}

void check_bounds(const AxisSetting& axis) {
    const Parameter& swept = *axis.parameter;
    const double center = axis.center.to_double();
    const double half_span = axis.span.to_double() / 2;
    const auto edge = [&](double side) {
        return axis.is_log ? center * std::pow(10.0, side * half_span)
                           : (axis.center + axis.span * (side / 2)).to_double();
    };
    if (axis.is_log && center <= 0)
        throw InputError("@center must be positive on a log scale, got {:g} for {}", center, swept.name);
    for (const double value : {center, edge(-1), edge(1)}) {
        const double rounding = swept.least == 0 ? 1e-9 * half_span : 0;  // of a crop's digits; no sample is that near
        if (value >= swept.least - rounding && value <= swept.most) continue;
        const bool is_sign = swept.least >= 0 && value <= 0;
        throw InputError("the window reaches {} = {:g}, but {} must be {}; change @center or @span", swept.name, value,
                         swept.name,
                         !is_sign          ? swept.allowed_range()
                         : swept.least > 0 ? "positive"
                                           : "zero or positive");
    }
}

}  // namespace

AxisSettings axes_of(const Recipe& recipe) {
    AxisSettings axes{default_axis(recipe, 0), default_axis(recipe, 1)};
    auto& [x, y] = axes;
    if (!recipe.is_auto("span")) {
        const std::vector<TypedNumber> spans = recipe.numbers("span");
        x.span = coordinate(x, spans[0], "span");
        y.span = spans.size() == 2 ? coordinate(y, spans[1], "span") : x.span * y.pixels / x.pixels;
    } else if (x.is_angle() && y.is_angle()) {
        const int longer = std::max(x.pixels, y.pixels);
        x.span = x.span * x.pixels / longer;
        y.span = y.span * y.pixels / longer;
    }
    check_bounds(x);
    check_bounds(y);
    return axes;
}

Precise sampled_span(const AxisSetting& axis, Size map, int samples) {
    return axis.pixels == 1 && samples == 1 && map.pixels() > 1 ? 0 : axis.span;
}

}  // namespace pendula
