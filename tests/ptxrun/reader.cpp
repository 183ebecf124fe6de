#include "tests/ptxrun/reader.hpp"

#include <cctype>
#include <charconv>
#include <cstring>

namespace ptxrun {

std::vector<Text> tokenize(Text source) {
    const auto in_word = [](unsigned char c) {
        return std::isalnum(c) || c == '_' || c == '$' || c == '%' || c == '.';
    };
    std::vector<Text> tokens;
    while (!source.empty()) {
        const auto through = [&](Text end) { return std::min(source.find(end, 1), source.size()) + end.size(); };
        std::size_t length = 1;
        if (source.starts_with("//") || source.starts_with(".file") ||
            (source.starts_with(".loc") && !source.starts_with(".local"))) {
            length = through("\n");
        } else if (source.starts_with("/*")) {
            length = through("*/");
        } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
            if (source[0] == '"') length = through("\"");
            while ((in_word(source[0]) || source[0] == '-') && length < source.size()) {
                if (!in_word(source[length]) && !source.substr(length).starts_with("::")) break;
                length += source[length] == ':' ? 2 : 1;
            }
            tokens.push_back(source.substr(0, length));
        }
        source.remove_prefix(std::min(length, source.size()));
    }
    return tokens;
}

std::optional<u64> number(Text text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);
    if (text.ends_with('U')) text.remove_suffix(1);
    int base = text.starts_with('0') ? 8 : 10;
    if (text.size() > 2 && text[0] == '0' && std::strchr("xXfFdD", text[1]) != nullptr) {
        base = 16;
        text.remove_prefix(2);
    }
    u64 value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    if (error != std::errc{} || end != text.end()) return std::nullopt;
    return negative ? -value : value;
}

Type Type::named(Text name) {
    if (name == "pred") return {'p', 32};
    const u64 bits = name.empty() ? 0 : number(name.substr(1)).value_or(0);
    const bool is_integer =
        (bits == 8 || bits == 16 || bits == 32 || bits == 64) && std::strchr("bus", name[0]) != nullptr;
    return is_integer || name == "f32" || name == "f64" ? Type{name[0], static_cast<int>(bits)} : Type{};
}

}  // namespace ptxrun
