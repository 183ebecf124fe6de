#include "kernels/graph/derivative.hpp"

namespace pendula {
inline namespace PENDULA_TARGET {

Dual<Term> apply(Op op, const Dual<Term>& a, const Dual<Term>& b, const Dual<Term>& c) {
    if (op == Op::changing_as) return {a.value, b.change};
    const Term value = apply(op, a.value, b.value, c.value);
    const auto unary = [&](Op other) { return apply(other, a.value); };
    const auto change = [&]() -> Term {
        switch (op) {
            case Op::add:
            case Op::subtract:
            case Op::negate:
                return apply(op, a.change, b.change);
            case Op::multiply:
                return a.change * b.value + a.value * b.change;
            case Op::divide:
                return (a.change - value * b.change) / b.value;
            // A speed, √(u² + v²), has no derivative at rest; but what it multiplies there is 0.
            case Op::square_root:
                return 0.5 * a.change * apply(Op::inverse, value);
            case Op::inverse:
                return -(value * value) * a.change;
            case Op::magnitude:
                return unary(Op::sign) * a.change;
            case Op::sign:
                return 0;
            case Op::larger:
                return 0.5 * (a.change + b.change + apply(Op::sign, a.value - b.value) * (a.change - b.change));
            case Op::power:
                return b.value * apply(Op::power, a.value, b.value - 1) * a.change +
                       value * unary(Op::logarithm) * b.change;
            case Op::sine:
                return cosine(a.value) * a.change;
            case Op::cosine:
                return -sine(a.value) * a.change;
            case Op::arc_tangent:
                return (b.value * a.change - a.value * b.change) / (square(a.value) + square(b.value));
            case Op::exponential:
                return value * a.change;
            case Op::logarithm:
                return a.change / a.value;
            case Op::tanh:
                return (1 - square(value)) * a.change;
            case Op::sinh:
                return (value + apply(Op::exponential, -a.value)) * a.change;
            default:
                throw std::logic_error("no formula has this operation");
        }
    };
    return {value, a.change == 0 && b.change == 0 ? Term() : change()};
}

}  // namespace PENDULA_TARGET

Terms changes(const Terms& formulas, const std::function<Term(Term)>& change_of) {
    const auto seeded = [&](const GraphNode& leaf) {
        return Dual<Term>{Term::of(leaf), leaf.op == Op::input ? change_of(Term::of(leaf)) : 0};
    };
    Terms result;
    for (const Dual<Term>& each : Tape(formulas).run<Dual<Term>>(seeded)) result.push_back(each.change);
    return result;
}

Terms derivatives(const Terms& formulas, Term input) {
    return changes(formulas, [input](Term each) { return each == input ? 1 : 0; });
}

}  // namespace pendula
