// Errors and other messages for users.
//
// A message may name settings, and each interface spells those in its own way: "--t-max" on the command line, "t max"
// in the viewer. So a message is written with "@t-max", travels with that name marked, and is spelt where it is shown.
#pragma once

#include <fmt/format.h>

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pendula {

std::string message_from(fmt::string_view format, fmt::format_args values);

// As fmt::format. Only an @ in the format marks a name, so a user's text among the values stays as it is.
template <class... Values>
std::string message(fmt::format_string<const Values&...> format, const Values&... values) {
#if FMT_VERSION < 100000
    return message_from(format, fmt::make_format_args(values...));
#else
    return message_from(format.get(), fmt::make_format_args(values...));
#endif
}

// A message as it is shown: with each marked name replaced by its spelling, or else by itself.
std::string spelt(std::string_view message, const std::function<std::string(std::string_view name)>& spelling = {});

// Its `what` has the bare names.
class Error : public std::runtime_error {
  public:
    template <class... Values>
    explicit Error(fmt::format_string<const Values&...> format, const Values&... values)
        : Error(Marked{message<Values...>(format, values...)}) {}

    std::string marked() const { return marked_.what(); }

    // The first setting that it names; empty when there is none.
    std::string setting() const;

  private:
    using Marked = std::runtime_error;  // a text that is copied without throwing
    explicit Error(const Marked& marked) : std::runtime_error(spelt(marked.what())), marked_(marked) {}

    Marked marked_;
};

// The user asked for something that cannot be done. The message names the setting, the value and what is allowed.
struct InputError : Error {
    using Error::Error;
};

// Runs the action, and puts some words before the message of any `InputError` that it throws.
template <class... Values>
auto in_context(const auto& action, fmt::format_string<const Values&...> words, const Values&... values) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError("{}: {}", message<Values...>(words, values...), error.marked());
    }
}

// Of any exception, with its marks if it has some.
std::string message_of(const std::exception& error);

inline Error integration_failure(double dt) {
    return Error("the integration failed; a dt of {:g} s is too long", dt);
}

}  // namespace pendula
