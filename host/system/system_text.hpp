// The text of a system's file, and how a mistake in it is shown.
#pragma once

#include <string>
#include <string_view>

#include "host/base/error.hpp"

namespace pendula {

// Both count from 1, and a column counts characters.
struct Place {
    unsigned line = 1, column = 1;
};

inline constexpr std::size_t longest_system = 128 << 10;  // bytes

struct SystemText {
    std::string name, text;

    // With the line, and a caret under the place.
    InputError mistake(Place place, std::string_view what) const;
};

}  // namespace pendula
