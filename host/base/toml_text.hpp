// TOML as people save it.
#pragma once

#include <string>
#include <string_view>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/base/toml_library.hpp"

namespace pendula {

// In UTF-8, and without what word processors and old editors put in place of a minus, a space and a line's end.
inline std::string as_toml_has_it(std::string_view text) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::string result = in_utf8(code_points(text));
    for (const auto& [typeset, plain] : {std::pair{"−", "-"}, {"\u00A0", " "}, {"\r\n", "\n"}, {"\r", "\n"}})
        result = replaced(result, typeset, plain);
    return result;
}

// toml++ bounds the depth of values, but dotted keys could overflow its stack. So dots are counted, except for those
// that follow a digit and are the first since a separator, as decimal points are.
inline toml::table parse_toml(std::string_view text) {
    constexpr int most_dots = 5000;
    int dots = 0;
    bool may_be_point = false, has_point = false;
    for (const char letter : text) {
        const bool is_digit = letter >= '0' && letter <= '9';
        if (letter == '.' && (!may_be_point || has_point)) ++dots;
        has_point = letter == '.' || (has_point && !std::string_view(",=\n*/+").contains(letter));
        may_be_point = is_digit;
    }
    if (dots > most_dots) throw InputError("the text has more than {} dots outside numbers", most_dots);
    return toml::parse(text);
}

// The text from a position on. The parser counts lines and characters from 1.
inline std::string_view text_from(std::string_view text, const toml::source_position& position) {
    std::size_t at = 0;
    for (toml::source_index line = 1; line < position.line; ++line) at = std::min(text.find('\n', at), text.size()) + 1;
    const auto continues_a_character = [&] { return at < text.size() && (text[at] & 0xC0) == 0x80; };
    for (toml::source_index column = 1; column < position.column; ++column) {
        for (++at; continues_a_character();) ++at;
    }
    return text.substr(std::min(at, text.size()));
}

// The parser rounds a number to a double, so this goes back to the text.
inline std::string digits_as_typed(std::string_view text, const toml::source_position& position) {
    const std::string_view rest = text_from(text, position);
    std::string digits(rest.substr(0, rest.find_first_of(" \t\r\n,]}#")));
    std::erase(digits, '_');
    return digits;
}

}  // namespace pendula
