#include "host/base/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "host/base/text.hpp"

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

// The digits of a decimal, or nothing if the text does not begin with one.
std::optional<std::string> take_decimal(std::string_view& text) {
    const std::string whole = take_digits(text);
    const std::string fraction = take(text, ".") ? take_digits(text) : "";
    if (whole.empty() && fraction.empty()) return std::nullopt;
    std::string digits = without_leading_zeros(whole) + (fraction.empty() ? "" : "." + fraction);
    if (take(text, "e")) {
        const std::string sign = take_sign(text);
        const std::string exponent = take_digits(text);
        if (exponent.empty() || without_leading_zeros(exponent).size() > 3) return std::nullopt;
        digits += "e" + sign + without_leading_zeros(exponent);
    }
    return to_double(digits) ? std::optional(digits) : std::nullopt;
}

bool is_pi(std::string_view unit) {
    return unit == "pi" || unit == "π";
}

}  // namespace

std::optional<TypedNumber> TypedNumber::parse(std::string_view text) {
    const std::string lower = lowercase(trimmed(text));
    if (lower.size() > 100) return std::nullopt;
    const std::vector<std::string> parts = split(lower, '/');
    TypedNumber number;
    if (parts.size() > 1) {
        std::string_view divisor = parts[1];
        number.divisor = without_leading_zeros(take_digits(divisor));
        if (parts.size() > 2 || !divisor.empty() || number.divisor == "0") return std::nullopt;
    }

    std::string_view rest = parts[0];
    const std::string sign = take_sign(rest);
    const std::optional<std::string> digits = is_pi(rest) ? "1" : take_decimal(rest);
    if (!digits) return std::nullopt;
    number.digits = sign + *digits;

    std::string_view unit = trimmed(rest);
    if (take(unit, "*") && !is_pi(trimmed(unit))) return std::nullopt;
    unit = trimmed(unit);
    number.unit = unit == "°" ? "deg" : is_pi(unit) ? "pi" : unit;
    const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    return std::ranges::all_of(number.unit, is_letter) ? std::optional(number) : std::nullopt;
}

Precise TypedNumber::precise() const {
    Precise number(digits);
    if (unit == "rad") number = number * 180 / Precise::pi();
    if (unit == "pi") number = number * 180;
    return divisor.empty() ? number : number / Precise(divisor);
}

double TypedNumber::value() const {
    return unit == "rad" || unit == "pi" || !divisor.empty() ? precise().to_double() : to_double(digits).value_or(0);
}

double value_of_checked(std::string_view text) {
    if (const std::optional<TypedNumber> number = TypedNumber::parse(text)) return number->value();
    throw std::logic_error(std::string(text) + " is not a number");
}

double rounded(double value, int digits) {
    return value_of_checked(fmt::format("{:.{}g}", value, digits));
}

}  // namespace pendula
