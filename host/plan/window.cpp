#include "host/plan/window.hpp"

#include <cmath>

namespace pendula {
Precise Axis::value_at(const Precise& position) const {
    const Precise offset = (position - pixels / 2.0) * span / (direction * pixels);
    return is_log ? center * offset.power_of_ten() : center + offset;
}

Precise Axis::value_across(double position) const {
    return value_at((Precise(position) * direction + 1) * (pixels / 2.0));
}

std::vector<double> Axis::pixel_centers(const Precise& origin) const {
    std::vector<double> values(pixels);
    for (int index = 0; index < pixels; ++index) values[index] = (pixel_center(index) - origin).to_double();
    return values;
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
    const std::span<double> sines =
        parameter->is_direction() ? starts.column(slot::sine_of(parameter->slot), along) : values;
    const std::span<double> positions = starts.column(along == Along::x ? slot::across : slot::up, along);

    // Stepping in 60 digits strays by far less than the one rounding that follows.
    const Precise pitch = span / (static_cast<double>(direction) * pixels * samples);
    const Precise step = is_log ? pitch.power_of_ten() : pitch;
    const double noise = is_log ? 0 : std::fabs(pitch.to_double()) * 1e-40;
    Precise value = value_at(first + Precise(0.5) / samples);
    for (int i = 0; i < std::ssize(values); ++i) {
        if (parameter->is_direction()) {
            const auto [cos, sin] = value.direction();
            values[i] = cos;
            sines[i] = sin;
        } else {
            values[i] = std::fabs(value.to_double()) < noise ? 0 : held_value(*parameter, value).to_double();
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
    return wraps() ? center.direction().sin == 0 : center.to_double() == 0;
}

Window::Window(const AxisSettings& axes) : x{axes[0], 1}, y{axes[1], -1} {}

Window Window::at_size(Size size) const {
    Window resized = *this;
    resized.x.pixels = size.width;
    resized.y.pixels = size.height;
    return resized;
}

Window Window::sampled_part(int samples) const {
    Window part = *this;
    for (Axis* axis : {&part.x, &part.y}) axis->span = sampled_span(*axis, size(), samples);
    return part;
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
    Window result;
    result.x = part(window.x, pixels.col, pixels.width);
    result.y = part(window.y, pixels.row, pixels.height);
    return result;
}

Box placement(const Window& window, const Window& within) {
    const auto edge = [](const Axis& axis, const Axis& other, int position) {
        return other.position_of(axis.value_at(position));
    };
    const double left = edge(window.x, within.x, 0), top = edge(window.y, within.y, 0);
    return {left, top, edge(window.x, within.x, window.x.pixels) - left,
            edge(window.y, within.y, window.y.pixels) - top};
}

Precise held_value(const Parameter& parameter, const Precise& value) {
    if (parameter.kind != Kind::angle) return value;
    static const Precise radians_per_degree = Precise::pi() / 180;
    return (parameter.wraps() ? value.wrapped() : value) * radians_per_degree;
}

void assign(Setup& setup, const Parameter& parameter, const Precise& value) {
    if (parameter.is_direction()) {
        const auto [cos, sin] = value.direction();
        setup[parameter.slot] = cos;
        setup[slot::sine_of(parameter.slot)] = sin;
    } else {
        setup[parameter.slot] = held_value(parameter, value).to_double();
    }
}

}  // namespace pendula
