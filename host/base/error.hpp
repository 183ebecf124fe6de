#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace pendula {

// The user asked for something that cannot be done. The message names the option, the value and what is allowed.
struct InputError : std::runtime_error {
    template <class... Values>
    explicit InputError(fmt::format_string<Values...> format, Values&&... values)
        : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

inline std::runtime_error integration_failure(double dt) {
    return std::runtime_error(fmt::format("the integration failed; a dt of {:g} s is too long", dt));
}

}  // namespace pendula
