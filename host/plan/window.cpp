#include "host/plan/window.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

Precise coordinate(const Axis& axis, const TypedNumber& number, std::string_view option) {
    if (number.unit.empty() || axis.is_angle()) return number.precise();
    throw InputError("@{} gives the angle {} for the axis {}, which is in {}", option, number.text(),
                     axis.parameter->name, axis.parameter->unit);
}

// A default as the decimal that it was written as.
Precise decimal(double value) {
    return Precise(fmt::format("{}", value));
}

Axis default_axis(const Recipe& recipe, std::size_t index) {
    const std::vector<std::string> spelling = split(split(recipe.text("axes"), ',').at(index), ':');
    const Parameter& swept = recipe.row(spelling[0]);
    if (!recipe.has(swept))
        throw InputError("@axes names {}, which the {} model lacks", swept.name, recipe.model().name);

    const bool is_log = spelling.size() > 1;
    Axis axis{.parameter = &swept,
              .is_log = is_log,
              .center = decimal(is_log ? swept.axis.log_center : swept.axis.center),
              .span = is_log ? 2 : decimal(swept.axis.span),
              .pixels = index == 0 ? recipe.size().width : recipe.size().height,
              .direction = index == 0 ? 1 : -1};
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

void check_bounds(const Axis& axis) {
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

Precise Axis::value_at(const Precise& position) const {
    const Precise offset = (position - pixels / 2.0) * span / (direction * pixels);
    return is_log ? center * offset.power_of_ten() : center + offset;
}

Precise Axis::value_across(double position) const {
    return value_at((Precise(position) * direction + 1) * (pixels / 2.0));
}

double Axis::position_of(const Precise& value) const {
    const Precise offset = is_log ? (value / center).log10() : value - center;
    return (offset / span).to_double() * direction * pixels + pixels / 2.0;
}

double Axis::prefix_position(double index, double count) const {
    return direction * (2 * (portion.first * count + portion.count * index) / (portion.whole * count) - 1);
}

void Axis::sweep(Starts& starts, int first, int samples) const {
    const Along along = direction > 0 ? Along::x : Along::y;
    const std::span<double> values = starts.column(parameter->slot, along);
    const std::span<double> sines = is_angle() ? starts.column(slot::sine_of(parameter->slot), along) : values;
    const std::span<double> positions = starts.column(along == Along::x ? slot::across : slot::up, along);

    // Stepping in 60 digits strays by far less than the one rounding that follows.
    const Precise pitch = span / (static_cast<double>(direction) * pixels * samples);
    const Precise step = is_log ? pitch.power_of_ten() : pitch;
    const double noise = is_log ? 0 : std::fabs(pitch.to_double()) * 1e-40;
    Precise value = value_at(first + Precise(0.5) / samples);
    for (int i = 0; i < std::ssize(values); ++i) {
        if (is_angle()) {
            const auto [cos, sin] = value.direction();
            values[i] = cos;
            sines[i] = sin;
        } else {
            values[i] = std::fabs(value.to_double()) < noise ? 0 : value.to_double();
        }
        positions[i] = prefix_position(first * samples + i + 0.5, static_cast<double>(pixels) * samples);
        value = is_log ? value * step : value + step;
    }
}

Starts Window::starts(const Setup& base, Rect pixels, int samples) const {
    Starts starts(base, pixels.width * samples, pixels.height * samples);
    x.sweep(starts, pixels.col, samples);
    y.sweep(starts, pixels.row, samples);
    return starts;
}

bool Axis::is_symmetric() const {
    return is_angle() ? center.direction().sin == 0 : center.to_double() == 0;
}

Window make_window(const Recipe& recipe) {
    Window window{default_axis(recipe, 0), default_axis(recipe, 1)};
    auto& [x, y] = window;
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
    return window;
}

Window sampled_part(Window window, const Recipe& recipe) {
    if (recipe.number("samples") > 1 || window.size().pixels() == 1) return window;
    for (Axis* axis : {&window.x, &window.y}) {
        if (axis->pixels == 1) axis->span = 0;
    }
    return window;
}

Window part_of(const Window& window, Rect pixels) {
    const auto part = [](const Axis& axis, int first, int count) {
        if (count == axis.pixels) return axis;
        const Portion& old = axis.portion;
        Axis result = axis;
        result.center = axis.value_at(first + count / 2.0);
        result.span = axis.span * count / axis.pixels;
        result.pixels = count;
        result.portion = old.count == axis.pixels ? Portion{old.first + first, 1.0 * count, old.whole}
                                                  : Portion{old.first * axis.pixels + old.count * first,
                                                            old.count * count, old.whole * axis.pixels};
        return result;
    };
    return {part(window.x, pixels.col, pixels.width), part(window.y, pixels.row, pixels.height)};
}

Box placement(const Window& window, const Window& within) {
    const auto edge = [](const Axis& axis, const Axis& other, int position) {
        return other.position_of(axis.value_at(position));
    };
    const double left = edge(window.x, within.x, 0), top = edge(window.y, within.y, 0);
    return {left, top, edge(window.x, within.x, window.x.pixels) - left,
            edge(window.y, within.y, window.y.pixels) - top};
}

void assign(Setup& setup, const Parameter& parameter, const Precise& value) {
    if (parameter.kind == Kind::angle) {
        const auto [cos, sin] = value.direction();
        setup[parameter.slot] = cos;
        setup[slot::sine_of(parameter.slot)] = sin;
    } else {
        setup[parameter.slot] = value.to_double();
    }
}

}  // namespace pendula
