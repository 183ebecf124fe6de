#include "host/system/system_text.hpp"

#include <algorithm>

#include "host/base/toml_text.hpp"

namespace pendula {

InputError SystemText::mistake(Place place, std::string_view what) const {
    constexpr std::size_t before = 70, shown = 110;  // characters of a long line
    const std::string_view rest = text_from(text, {place.line, 1});
    std::u32string line = code_points(rest.substr(0, rest.find('\n')));
    std::ranges::replace_if(
        line, [](char32_t letter) { return letter < ' ' || (letter >= 0x7F && letter < 0xA0); }, ' ');
    const std::size_t caret = std::min<std::size_t>(std::max(place.column, 1U) - 1, line.size()),
                      first = caret - std::min(caret, before);
    // NOLINTNEXTLINE(modernize-return-braced-init-list): its constructor is explicit
    return InputError("{}, line {}, column {}: {}\n    {}\n    {}^", in_quotes(name), place.line, place.column, what,
                      in_utf8(line.substr(first, shown)), std::string(caret - first, ' '));
}

}  // namespace pendula
