#include "kernels/typed/waves.hpp"

#include <algorithm>
#include <map>

namespace pendula {
namespace {

template <class Item>
int place_in(std::vector<Item>& items, const Item& item) {
    if (!std::ranges::contains(items, item)) items.push_back(item);
    return static_cast<int>(std::ranges::find(items, item) - items.begin());
}

}  // namespace

// A term, and the same as multiples of the angles and of time, plus a rest.
struct Waves::Sum {
    Term whole, rest;
    std::map<int, Term> factors;  // by input
    Waves* waves = nullptr;
};

Waves::Sum apply(Op op, const Waves::Sum& a, const Waves::Sum& b, const Waves::Sum& c) {
    if ((op == Op::sine || op == Op::cosine) && !a.factors.empty()) {
        const Term wave = a.waves->wave(op, a);
        return {wave, wave};
    }

    const Term whole = apply(op, a.whole, b.whole, c.whole);
    const bool is_scaled = op == Op::multiply && a.whole.level() < Level::state;  // the slower factor comes first
    const bool is_linear = op == Op::add || op == Op::subtract || op == Op::negate || is_scaled;
    if (!is_linear || a.factors.size() + b.factors.size() == 0) return {whole, whole};

    Waves::Sum sum{whole, apply(op, a.rest, b.rest), a.factors, a.factors.empty() ? b.waves : a.waves};
    if (op == Op::negate) {
        for (auto& [input, factor] : sum.factors) factor = -factor;
    }
    for (const auto& [input, factor] : b.factors)
        sum.factors[input] = apply(op, is_scaled ? a.whole : sum.factors[input], factor);
    return sum;
}

Term Waves::wave(Op op, const Sum& argument) {
    constexpr int highest_multiple = 32;
    Multiples wanted{};
    Term rest = argument.rest;
    for (const auto& [input, factor] : argument.factors) {
        const dd_real multiple = factor.constant().value_or(0.5);
        const bool is_backward = factor.op() == Op::negate || multiple < 0;
        const Term frequency = is_backward ? -factor : factor;
        if (input != time_input && multiple == nint(multiple) && abs(multiple) <= highest_multiple) {
            wanted.at(input) = to_int(multiple);
        } else if (input == time_input &&
                   (frequencies.size() < most_phases || std::ranges::contains(frequencies, frequency))) {
            wanted.at(most_variables + place_in(frequencies, frequency)) = is_backward ? -1 : 1;
        } else {
            rest = rest + factor * variable_term(input);
        }
    }
    if (wanted == Multiples{}) return apply(op, rest);

    // A wave and its negative share their inputs.
    const int sign = wanted < Multiples{} ? -1 : 1;
    for (int& multiple : wanted) multiple *= sign;
    const int input = first_input + 2 * place_in(multiples, wanted);
    const Term cos = variable_term(input), sin = sign * variable_term(input + 1);
    return op == Op::sine ? sin * cosine(rest) + cos * sine(rest) : cos * cosine(rest) - sin * sine(rest);
}

Tape Waves::rewritten(const Tape& formulas) {
    const auto leaf = [this](const GraphNode& node) -> Sum {
        const Term term = Term::of(node);
        const auto input = static_cast<int>(node.index);
        if (node.level == Level::state && (input == time_input || has_bit(turning_, input)))
            return {term, 0, {{input, 1}}, this};
        return {term, term};
    };
    Terms results;
    for (const Sum& each : formulas.run<Sum>(leaf)) results.push_back(each.whole);
    return Tape(results);
}

std::uint32_t periodic_angles(const Tape& formulas, std::uint32_t angles) {
    const Graph graph;
    const Tape rewritten = Waves(angles).rewritten(formulas);
    for (int variable = 0; variable < most_variables; ++variable) {
        if (rewritten.reads(Level::state, variable)) angles &= ~(1U << variable);
    }
    return angles;
}

}  // namespace pendula
