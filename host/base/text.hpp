// Small helpers for reading what users type and wording what they read.
#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pendula {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";  // of UTF-8

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);

// The characters of a text. A byte that is not UTF-8 is taken for Latin-1, as older editors have it.
std::u32string code_points(std::string_view text);
std::string in_utf8(std::u32string_view code_points);

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part);

// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// "a, b or c"
std::string alternatives(const std::vector<std::string>& names);

// "; did you mean PREFIXname?" for the nearest name, or nothing when none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names, std::string_view prefix = "");

// A user's text in quotes, shortened and without control characters, fit for a message.
std::string in_quotes(std::string_view text);

// A word that a POSIX shell reads back unchanged.
std::string shell_word(std::string_view text);

// To so many significant digits, and with an exponent only when that is far from 0: "110", not "1.1e+02".
std::string rounded_text(double value, int digits);

// One digit, as in "θ₁".
std::string subscript(int digit);

std::string duration_text(double seconds);                      // "0.42 s", "3 min 20 s"
std::string count_text(double count);                           // "1.05 M"
std::string counted(std::size_t count, std::string_view noun);  // "1 frame", "2 frames"
std::string bytes_text(double bytes);                           // "12.3 MB"

inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The `name` of each item.
std::vector<std::string> names_of(auto&& items) {
    return {std::from_range, items | std::views::transform([](const auto& item) { return std::string(item.name); })};
}

// The item with this `name`, or null.
template <class Items>
const Items::value_type* find_named(const Items& items, std::string_view name) {
    const auto found = std::ranges::find(items, name, &Items::value_type::name);
    return found == items.end() ? nullptr : &*found;
}

}  // namespace pendula
