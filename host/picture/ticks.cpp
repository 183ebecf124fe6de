#include "host/picture/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/text.hpp"

namespace pendula {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): asks for more until there are two
std::vector<double> linear_values(double low, double high, double count, bool is_degrees) {
    const double least = (high - low) / std::max(count, 1.5);
    double step = round_step(least);
    if (is_degrees && least > 10) {
        step = least <= 15 ? 15 : least <= 30 ? 30 : 45 * std::exp2(std::max(0.0, std::ceil(std::log2(least / 45))));
    }
    std::vector<double> values;
    const double first = std::ceil(low / step - 1e-9);
    for (int i = 0; i < 100 && (first + i) * step <= high + 1e-9 * step; ++i)
        values.push_back((first + i) * step + 0.0);
    return values.size() < 2 && count < 20 ? linear_values(low, high, 1.3 * std::max(count, 1.5), is_degrees) : values;
}

std::vector<double> log_values(double low, double high, double count) {
    const double decades = std::log10(high / low);
    if (decades < 0.9) return linear_values(low, high, count * 0.8, false);
    const int apart = static_cast<int>(std::ceil(decades / std::max(count, 1.5)));
    std::vector<double> multiples{1};
    if (count >= 2 * decades)
        multiples = count >= 3 * decades ? std::vector<double>{1, 2, 5} : std::vector<double>{1, 3};
    std::vector<double> values;
    for (int power = static_cast<int>(std::floor(std::log10(low) / apart)) * apart; power <= std::log10(high) + 1e-9;
         power += apart) {
        for (const double multiple : multiples) {
            const double value = multiple * std::pow(10.0, power);
            if (value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9)) values.push_back(value);
        }
    }
    return values;
}

std::string typeset(std::string text) {
    if (const std::size_t exponent = text.find('e'); exponent != std::string::npos) {
        const std::size_t digits = exponent + (text[exponent + 1] == '-' ? 2 : 1);
        text.erase(digits, text.find_first_not_of("+0", digits) - digits);
    }
    return replaced(text, "-", "−");
}

}  // namespace

double round_step(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    const double share = least / power;
    return power * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 5 ? 5 : 10);
}

std::string number_text(double value, int digits) {
    return typeset(rounded_text(value, digits));
}

std::string angle_text(double degrees) {
    const double tenths = std::round(10 * degrees);
    const double turns = std::fabs(tenths) <= 1800 ? 0 : std::round(tenths / 3600);
    std::string within = number_text((tenths - 3600 * turns) / 10 + 0.0) + "°";
    if (turns == 0) return within;
    return fmt::format("{} {} {}", within, turns < 0 ? "−" : "+",
                       counted(static_cast<std::size_t>(std::fabs(turns)), "turn"));
}

std::string with_unit(std::string_view name, std::string_view unit) {
    return unit.empty() ? std::string(name) : fmt::format("{} ({})", name, unit);
}

double Scale::position(double value) const {
    return is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double Scale::value_at(double position) const {
    return is_log ? low * std::pow(high / low, position) : low + position * (high - low);
}

Ruler Scale::ruler(double count) const {
    const auto [least, most] = std::minmax(low, high);
    Ruler result{title, {}};
    for (const double value : is_log ? log_values(least, most, count) : linear_values(least, most, count, is_degrees)) {
        result.ticks.push_back({position(value), number_text(value, std::fabs(value) < 1e6 ? 8 : 4)});
    }
    return result;
}

Scale Scale::around(const std::vector<double>& values) const {
    Scale result = *this;
    result.low = infinity;
    result.high = -result.low;
    for (const double value : values) {
        if (!std::isfinite(value) || (is_log && value <= 0)) continue;
        result.low = std::min(result.low, value);
        result.high = std::max(result.high, value);
    }
    if (result.low > result.high) return {title, is_log ? 0.1 : -1, 1, is_log, is_degrees};
    if (result.high - result.low <= 1e-5 * std::fabs(result.high)) {
        const double room = result.high == 0 ? 1 : std::fabs(result.high) / 2;
        return {title, result.low - room, result.high + room, is_log, is_degrees};
    }
    return {title, result.value_at(-0.05), result.value_at(1.05), is_log, is_degrees};
}

std::string coordinate_text(const Axis& axis, const Precise& value) {
    const double pitch = std::fabs((axis.value_at(1) - axis.value_at(0)).to_double());
    const double size = std::fabs(value.to_double());
    if (size < pitch / 100) return "0";
    return typeset(value.text(std::max(3, 1 + static_cast<int>(std::ceil(std::log10(size / pitch))))));
}

Ruler ruler_of(const Axis& axis, double count) {
    const Parameter& swept = *axis.parameter;
    const Precise low = axis.value_across(-1), high = axis.value_across(1);
    const double width = (high - low).to_double();
    if (width > 1e-3 * std::fabs(axis.center.to_double())) {
        return Scale{with_unit(swept.symbol, swept.unit), low.to_double(), high.to_double(), axis.is_log,
                     axis.is_angle()}
            .ruler(count);
    }
    const Precise grain(fmt::format("1e{}", static_cast<int>(std::floor(std::log10(width)))));
    const Precise base = (axis.center / grain).rounded() * grain;
    const bool is_negative = base.to_double() < 0;
    const std::string title =
        fmt::format("{} {} {}", swept.symbol, is_negative ? "+" : "−", (base * (is_negative ? -1 : 1)).text());
    return Scale{with_unit(title, swept.unit), (low - base).to_double(), (high - base).to_double()}.ruler(count * 0.9);
}

}  // namespace pendula
