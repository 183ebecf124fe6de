// Numbers as users type them: decimal digits, all of which are kept, and perhaps a unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/precise.hpp"

namespace pendula {

struct TypedNumber {
    std::string digits;  // in a form that C++, TOML and Python all read
    std::string unit;    // lower case, or empty; "deg", "rad" and "pi" are angles

    // Nothing unless the text is a finite number with at most 100 characters.
    static std::optional<TypedNumber> parse(std::string_view text);

    std::string text() const { return digits + unit; }
    Precise precise() const;  // an angle in degrees
    double value() const;     // likewise
};

}  // namespace pendula
