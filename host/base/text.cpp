#include "host/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <cmath>
#include <numeric>
#include <ranges>

namespace pendula {
namespace {

// Counts the letters added, dropped, replaced, or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector distance(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    std::iota(distance[0].begin(), distance[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        distance[i][0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            distance[i][j] = std::min({distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), distance[i - 1][j] + 1,
                                       distance[i][j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                distance[i][j] = std::min(distance[i][j], distance[i - 2][j - 2] + 1);
        }
    }
    return distance.back().back();
}

std::string with_prefix(double amount, const std::array<std::string_view, 6>& units) {
    std::size_t power = 0;
    for (; amount >= 999.5 && power + 1 < units.size(); ++power) amount /= 1000;
    return fmt::format("{:.3g}{}", amount, units.at(power));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::u32string code_points(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::u32string characters;
    for (const auto* at = text.begin(); at != text.end();) {
        const auto* next = at;
        const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
        const bool is_valid = character != utf::illegal && character != utf::incomplete;
        characters += static_cast<char32_t>(is_valid ? character : static_cast<unsigned char>(*at));
        at = is_valid ? next : at + 1;
    }
    return characters;
}

std::string in_utf8(std::u32string_view code_points) {
    return boost::locale::conv::utf_to_utf<char>(code_points.data(), code_points.data() + code_points.size());
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    boost::replace_all(text, old_part, new_part);
    return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    while (true) {
        const std::size_t end = text.find(separator);
        pieces.emplace_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    return {std::from_range, pieces | std::views::join_with(separator)};
}

std::string alternatives(const std::vector<std::string>& names) {
    if (names.size() < 2) return join(names, "");
    return join({names.begin(), names.end() - 1}, ", ") + " or " + names.back();
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names, std::string_view prefix) {
    const std::string word = lowercase(typed.substr(0, 40));
    const std::size_t letters = word.size() - std::ranges::count(word, '-');
    const auto distance = [&](const std::string& name) {
        const bool is_shortened = letters >= 3 && name.starts_with(word);
        return std::min(edit_distance(word, name), is_shortened ? 1 : name.size() + word.size());
    };
    const auto nearest = std::ranges::min_element(names, {}, distance);
    if (nearest == names.end() || distance(*nearest) > (letters < 2 ? 0U : letters < 6 ? 1 : 2)) return "";
    return fmt::format("; did you mean {}{}?", prefix, *nearest);
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("+,-./:=_").contains(static_cast<char>(letter));
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    return "'" + replaced(std::string(text), "'", "'\\''") + "'";
}

std::string rounded_text(double value, int digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    const bool is_plain = std::fabs(value) >= 1 && std::fabs(value) < 999999 && text.contains('e');
    return is_plain ? fmt::format("{:.0f}", std::stod(text)) : text;
}

std::string subscript(int digit) {
    std::string text = "₀";
    text.back() = static_cast<char>(text.back() + digit);
    return text;
}

std::string duration_text(double seconds) {
    if (seconds < 1) return fmt::format("{:.2g} s", std::max(seconds, 0.001));
    if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
    const double whole = std::round(seconds);
    if (whole < 3600) return fmt::format("{} min {} s", std::floor(whole / 60), std::fmod(whole, 60));
    const double minutes = std::round(seconds / 60);
    if (minutes < 48 * 60) return fmt::format("{} h {} min", std::floor(minutes / 60), std::fmod(minutes, 60));
    return fmt::format("{:.0f} days", seconds / 86400);
}

std::string count_text(double count) {
    return with_prefix(count, {"", " k", " M", " G", " T", " P"});
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bytes_text(double bytes) {
    return with_prefix(bytes, {" B", " kB", " MB", " GB", " TB", " PB"});
}

}  // namespace pendula
