#include "host/number.hpp"

#include <algorithm>
#include <charconv>

#include "host/text.hpp"

namespace pendula {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string take_sign(std::string_view& text) {
    if (take(text, "-") || take(text, "−")) return "-";  // the second is the minus of typeset text
    take(text, "+");
    return "";
}

std::string take_digits(std::string_view& text) {
    const std::string digits(text.substr(0, text.find_first_not_of("0123456789")));
    text.remove_prefix(digits.size());
    return digits;
}

std::string without_leading_zeros(const std::string& digits) {
    const std::size_t first = digits.find_first_not_of('0');
    return first == std::string::npos ? "0" : digits.substr(first);
}

std::optional<double> to_double(const std::string& digits) {
    double value = 0;
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return result.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<TypedNumber> TypedNumber::parse(std::string_view text) {
    const std::string lower = lowercase(trimmed(text));
    if (lower.size() > 100) return std::nullopt;
    std::string_view rest = lower;

    std::string digits = take_sign(rest);
    if (rest == "pi") return TypedNumber{digits + "1", "pi"};
    const std::string whole = take_digits(rest);
    const std::string fraction = take(rest, ".") ? take_digits(rest) : "";
    if (whole.empty() && fraction.empty()) return std::nullopt;
    digits += without_leading_zeros(whole) + (fraction.empty() ? "" : "." + fraction);
    if (take(rest, "e")) {
        const std::string sign = take_sign(rest);
        const std::string exponent = take_digits(rest);
        if (exponent.empty() || without_leading_zeros(exponent).size() > 3) return std::nullopt;
        digits += "e" + sign + without_leading_zeros(exponent);
    }
    if (!to_double(digits)) return std::nullopt;

    const std::string_view unit = trimmed(rest);
    if (unit == "°") return TypedNumber{digits, "deg"};
    if (!std::ranges::all_of(unit, [](char letter) { return letter >= 'a' && letter <= 'z'; })) return std::nullopt;
    return TypedNumber{digits, std::string(unit)};
}

Precise TypedNumber::precise() const {
    const Precise number(digits);
    if (unit == "rad") return number * 180 / Precise::pi();
    return unit == "pi" ? number * 180 : number;
}

double TypedNumber::value() const {
    return unit == "rad" || unit == "pi" ? precise().to_double() : to_double(digits).value_or(0);
}

}  // namespace pendula
