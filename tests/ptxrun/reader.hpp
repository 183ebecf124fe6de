// The tokens of PTX text, and the small forms that are made of them.
#pragma once

#include <algorithm>
#include <optional>

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

std::vector<Text> tokenize(Text source);

// An integer, or the bits of a float written as 0f… or 0d….
std::optional<u64> number(Text text);

struct Reader {
    const std::vector<Text>& tokens;
    std::size_t at = 0;

    Text peek(std::size_t ahead = 0) const { return at + ahead < tokens.size() ? tokens[at + ahead] : Text{}; }
    Text next() { return at < tokens.size() ? tokens[at++] : throw Fault{"the PTX ends too soon"}; }
    bool accept(Text token) {
        if (peek() != token) return false;
        ++at;
        return true;
    }
    void expect(Text token) {
        if (!accept(token)) throw Fault{"expected " + in_ticks(token) + " before " + in_ticks(peek())};
    }
    u64 integer() {
        const Text token = next();
        return number(token) ? *number(token) : throw Fault{"expected a number, not " + in_ticks(token)};
    }
    void skip_past(Text token) {
        while (next() != token) {
        }
    }
    void skip_body() {
        for (int depth = 1; depth > 0; next()) depth += peek() == "{" ? 1 : peek() == "}" ? -1 : 0;
    }

    // For example `.shared .align 8 .b8 name[64]`.
    Variable variable() {
        static const std::map<Text, Space> spaces{{".global", Space::global},
                                                  {".const", Space::constant},
                                                  {".param", Space::param},
                                                  {".shared", Space::shared},
                                                  {".local", Space::local}};
        if (!spaces.contains(peek())) throw Fault{"unknown directive " + in_ticks(peek())};
        Variable result{.space = spaces.at(next())};
        if (accept(".align")) result.alignment = integer();
        result.type = Type::named(peek().substr(1));
        if (!result.type.exists()) throw Fault{"unknown type " + in_ticks(peek())};
        next();
        if (accept(".ptr")) {  // describes what a parameter points to
            accept(".global");
            if (accept(".align")) integer();
        }
        result.name = next();
        result.bytes = result.type.bytes();
        result.alignment = std::max(result.alignment, result.bytes);
        for (; accept("["); expect("]")) result.bytes *= peek() == "]" ? 0 : integer();
        return result;
    }

    template <class Read>
    auto list(Text open, Text close, Read read) {
        std::vector<decltype((this->*read)())> items;
        for (bool more = accept(open); more && !accept(close); accept(",")) items.push_back((this->*read)());
        return items;
    }
    std::vector<Variable> parameters() { return list("(", ")", &Reader::variable); }

    Statement::Argument argument() {
        if (peek() == "{") return {list("{", "}", &Reader::next)};
        const bool is_address = accept("[");
        Statement::Argument result{.negated = accept("!")};
        do result.items.push_back(next());
        while (accept("|"));
        if (is_address && accept("+")) result.offset = integer();
        if (is_address) expect("]");
        return result;
    }
};

}  // namespace ptxrun
