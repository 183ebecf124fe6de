#include "host/system/proofs.hpp"

#include <algorithm>

namespace pendula {
namespace {

// What a mirror does to a value. Zero is both even and odd.
struct Parity {
    bool is_even = false, is_odd = false;
};

Parity apply(Op op, Parity a, Parity b, Parity c) {
    switch (op) {
        case Op::add:
        case Op::subtract:
            return {a.is_even && b.is_even, a.is_odd && b.is_odd};
        case Op::multiply:
        case Op::divide:
            return {(a.is_even && b.is_even) || (a.is_odd && b.is_odd),
                    (a.is_even && b.is_odd) || (a.is_odd && b.is_even)};
        case Op::negate:
        case Op::sign:
        case Op::inverse:
        case Op::sine:
        case Op::tanh:
        case Op::sinh:
            return a;
        case Op::magnitude:
        case Op::cosine:
            return {.is_even = a.is_even || a.is_odd};
        default:
            return {.is_even = a.is_even && b.is_even && c.is_even};
    }
}

bool is_sign_of_state(Op op, Term argument) {
    const auto is_variable = [](const GraphNode& node) {
        return node.op == Op::input && node.level == Level::state && node.index != time_input;
    };
    return op == Op::sign && std::ranges::any_of(Tape({argument}).nodes, is_variable);
}

struct Sized {
    Term value, size;
};

Sized apply(Op op, const Sized& a, const Sized& b, const Sized& c) {
    const Term value = apply(op, a.value, b.value, c.value);
    if (value.level() < Level::state) return {value, magnitude(value)};
    if (op == Op::add || op == Op::subtract || op == Op::negate) return {value, a.size + b.size};
    if (op == Op::multiply) return {value, a.size * b.size};
    return {value, op == Op::sine || op == Op::cosine ? 1 : magnitude(value)};
}

}  // namespace

bool is_mirrored_by(const Formulas& formulas, std::uint32_t negated) {
    const auto parities = [&](const Tape& tape) {
        return tape.run<Parity>([&](const GraphNode& leaf) {
            const bool is_negated = leaf.level == Level::state && has_bit(negated, static_cast<int>(leaf.index));
            return Parity{!is_negated, is_negated || leaf == GraphNode{}};
        });
    };
    for (int i = 0; const Parity slope : parities(formulas.slopes)) {
        if (!(has_bit(negated, i++) ? slope.is_odd : slope.is_even)) return false;
    }
    return std::ranges::all_of(parities(formulas.invariants), [](Parity each) { return each.is_even || each.is_odd; });
}

// On either side of each sign's edge, where its argument is 0.
bool jumps_with_the_state(const Tape& formulas) {
    constexpr int most_signs = 64;
    const Graph graph;
    Terms arguments;
    formulas.rewritten([&](const GraphNode& node, const Terms& earlier) {
        const auto [a, b, c] = node.operands;
        if (arguments.size() <= most_signs && is_sign_of_state(node.op, earlier[a])) arguments.push_back(earlier[a]);
        return apply(node.op, earlier[a], earlier[b], earlier[c]);
    });
    const auto beside = [&](Term argument, double side) {
        return formulas.rewritten([&](const GraphNode& node, const Terms& earlier) -> Term {
            const auto at_edge = [&](int which) {
                return earlier[node.operands.at(which)] == argument ? 0 : earlier[node.operands.at(which)];
            };
            if (node.op == Op::sign && earlier[node.operands[0]] == argument) return side;
            return apply(node.op, at_edge(0), at_edge(1), at_edge(2));
        });
    };
    return arguments.size() > most_signs ||
           std::ranges::any_of(arguments, [&](Term each) { return beside(each, 1) != beside(each, -1); });
}

// The other inverse functions are made of an atan2 too, but a positive constant or a root keeps it off its cut.
bool may_jump(const Tape& formulas) {
    const auto is_never_negative = [&](int operand) {
        const GraphNode& node = formulas.nodes[operand];
        return node.op == Op::square_root || (node.op == Op::constant && node.value > 0);
    };
    const auto has_a_cut = [&](const GraphNode& node) {
        return node.op == Op::arc_tangent && node.level == Level::state && !is_never_negative(node.operands[0]) &&
               !is_never_negative(node.operands[1]);
    };
    return formulas.uses({Op::sign}) || std::ranges::any_of(formulas.nodes, has_a_cut);
}

bool may_hide_a_pulse(const Tape& formulas) {
    return formulas.uses({Op::exponential, Op::tanh, Op::sinh, Op::sign, Op::larger, Op::magnitude});
}

Tape with_jumps_smoothed(const Tape& formulas, const Coordinates& sizes) {
    const Graph graph;
    const auto typical = [&](Term input) {
        return input.level() != Level::state      ? input
               : input.node().index == time_input ? 0
                                                  : sizes.at(input.node().index);
    };
    return Tape(formulas.rewritten([&](const GraphNode& node, const Terms& earlier) {
        const auto [a, b, c] = node.operands;
        if (!is_sign_of_state(node.op, earlier[a])) return apply(node.op, earlier[a], earlier[b], earlier[c]);
        const Term size = Tape({size_of_parts(earlier[a])}).terms(typical)[0];
        return apply(Op::tanh, earlier[a] / (1e-9 * size + 1e-200));
    }));
}

Term size_of_parts(Term formula) {
    return Tape({formula})
        .run<Sized>([](const GraphNode& leaf) { return Sized{Term::of(leaf), magnitude(Term::of(leaf))}; })[0]
        .size;
}

}  // namespace pendula
