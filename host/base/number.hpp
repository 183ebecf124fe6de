// Numbers as users type them: decimal digits, all of which are kept, and perhaps a unit and a divisor.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/base/precise.hpp"

namespace pendula {

struct TypedNumber {
    std::string digits;   // in a form that C++, TOML and Python all read
    std::string unit;     // lower case, or empty; "deg", "rad" and "pi" are angles
    std::string divisor;  // a whole number, as in pi/2; or empty

    // Nothing unless the text is a finite number with at most 100 characters.
    static std::optional<TypedNumber> parse(std::string_view text);

    std::string text() const { return digits + unit + (divisor.empty() ? "" : "/" + divisor); }
    Precise precise() const;  // an angle in degrees
    double value() const;     // likewise
};

// Of a text that has passed `Parameter::checked`.
double value_of_checked(std::string_view text);

// As if it had been typed with so many significant digits.
double rounded(double value, int digits);

}  // namespace pendula
