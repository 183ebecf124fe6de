// Reads a formula as people type it.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/graph/term.hpp"

namespace pendula {

struct FormulaError : std::runtime_error {
    FormulaError(std::size_t place, const std::string& what) : std::runtime_error(what), place(place) {}

    std::size_t place;  // in characters, from 0
};

// What a formula's names mean. Its functions may throw a `FormulaError`, whose place the parser then sets.
class Scope {
  public:
    virtual ~Scope() = default;

    virtual std::optional<Term> value_of(const std::string& name) = 0;
    virtual Term time_derivative(Term term) = 0;
    virtual std::vector<std::string> names() const = 0;

    int depth = 0;  // of brackets, and of names that stand for formulas
};

inline constexpr int deepest_nesting = 200;

// The term belongs to the present graph.
Term parse_formula(std::string_view text, Scope& scope);

// Whether a formula could use it.
bool is_name(std::string_view text);

// With a Greek letter for its English name, and lowered digits: "θ₁" for "theta1".
std::string symbol_for(std::string_view name);

}  // namespace pendula
