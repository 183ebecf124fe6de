#include "kernels/graph/lowering.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/numbers/arc_tangent.hpp"
#include "kernels/numbers/logarithm.hpp"

namespace pendula {
namespace {

// The functions, for one floating-point format. Their series are Taylor's, cut off below rounding.
template <class Real>
class Functions {
  public:
    static Term lowered(Op op, Term a, Term b, Term c) {
        switch (op) {
            case Op::magnitude:
                return size_of(a);
            case Op::sign:
                return select(0 < a, 1, select(a < 0, -1, a));
            case Op::larger:
                return select(b < a, a, b);
            case Op::inverse:
                return (0 < size_of(a)) & 1 / a;
            case Op::power:
                return power(a, b);
            case Op::sine:
                return wave(a, 0);
            case Op::cosine:
                return wave(a, 1);
            case Op::arc_tangent:
                return arc_tangent_to<Term>(is_f32 ? 17 : 41, a, b);
            case Op::exponential:
                return exponential(a);
            case Op::logarithm:
                return logarithm(a);
            case Op::tanh:
                return with_sign_of(a, tanh(size_of(a)));
            case Op::sinh:
                return with_sign_of(a, sinh(size_of(a)));
            default:
                return apply(op, a, b, c);
        }
    }

  private:
    using Limits = std::numeric_limits<Real>;
    static constexpr bool is_f32 = std::is_same_v<Real, float>;
    static constexpr int width = 8 * sizeof(Real), fraction_bits = Limits::digits - 1, bias = Limits::max_exponent - 1;
    static constexpr std::uint64_t sign_bit = 1ULL << (width - 1);
    static constexpr double unit_grain = 1ULL << fraction_bits;  // from here on, numbers are 1 apart

    // Adding it rounds to a whole number, which then stands in the sum's lowest bits.
    static constexpr double rounder = 1.5 * unit_grain;

    static Term size_of(Term x) { return x & Term::pattern(sign_bit - 1); }
    static Term with_sign_of(Term x, Term size) { return size ^ (x & Term::pattern(sign_bit)); }
    static Term at_most(double limit, Term x) { return select(limit < x, limit, x); }
    static Term lowest_bit_as_sign(Term x) { return apply(Op::shift_left, x, width - 1); }
    static Term two_to_the(Term whole) { return apply(Op::shift_left, whole + (rounder + bias), fraction_bits); }

    // x − k × period, with the period in as many parts as make that exact (Cody and Waite).
    static Term reduced(Term x, Term k, dd_real period, int parts) {
        for (; parts > 0; --parts) {
            const auto part = static_cast<Real>(to_double(period));
            x = neg_mul_add(k, part, x);
            period -= double{part};
        }
        return x;
    }

    // The sum of z^j/(first + j × stride)!, up to the factorial of `last`.
    static Term factorial_series(Term z, int first, int stride, int last) {
        Term sum;
        for (int n = last; n >= first; n -= stride) {
            dd_real factorial = 1.0;
            for (int factor = 2; factor <= n; ++factor) factorial *= factor;
            sum = mul_add(sum, z, Term(1.0 / factorial));
        }
        return sum;
    }

    // The sine, so many quarter turns ahead.
    static Term wave(Term x, int quarters) {
        const Term rounded = mul_add(x, Term(1.0 / dd_real::_pi2), rounder);
        const Term r = reduced(x, rounded - rounder, dd_real::_pi2, is_f32 ? 3 : 2), z = -(r * r);
        const Term sine = mul_add(r * z, factorial_series(z, 3, 2, is_f32 ? 9 : 17), r);
        const Term cosine = factorial_series(z, 0, 2, is_f32 ? 10 : 16);

        const Term is_odd = (lowest_bit_as_sign(rounded) | 1) < 0;
        const Term half_turns = apply(Op::shift_left, rounded + quarters, width - 2);
        return with_sign_of(half_turns, quarters == 0 ? select(is_odd, cosine, sine) : select(is_odd, sine, cosine));
    }

    // e^x is 2^k (1 + excess).
    struct Power {
        Term k, excess;

        explicit Power(Term x) : k(mul_add(x, Term(1.0 / dd_real::_log2), rounder) - rounder) {
            const Term r = reduced(x, k, dd_real::_log2, 2);
            excess = mul_add(r * r, factorial_series(r, 2, 1, is_f32 ? 7 : 13), r);
        }

        Term less_one() const { return mul_add(two_to_the(k), excess, two_to_the(k) - 1); }
    };

    // 2^k comes in two factors, so that the result overflows and underflows as it should.
    static Term exponential(Term x) {
        const Power power(with_sign_of(x, at_most(bias, size_of(x))));
        const Term half = mul_add(power.k, 0.5, rounder) - rounder, first = two_to_the(half);
        return mul_add(first, power.excess, first) * two_to_the(power.k - half);
    }

    static Term tanh(Term size) {
        const Term grown = Power(2 * at_most(20, size)).less_one();
        return grown / (grown + 2);
    }

    static Term sinh(Term size) {
        const Term grown = Power(size).less_one(), root = exponential(0.5 * size);
        return select(size < 20, 0.5 * (grown + grown / (grown + 1)), 0.5 * root * root);
    }

    static Term logarithm(Term x) {
        const Term is_subnormal = x < Limits::min(), normal = select(is_subnormal, x * unit_grain, x);
        const Term field = (apply(Op::shift_right, normal, fraction_bits) | unit_grain) - (unit_grain + bias);
        const Term fraction = (normal & Term::pattern((1ULL << fraction_bits) - 1)) | 1;
        const Term is_high = std::numbers::sqrt2 < fraction;
        const auto value = logarithm_to<Term>(is_f32 ? 9 : 21, select(is_high, 0.5 * fraction, fraction),
                                              field + (is_high & 1) - (is_subnormal & fraction_bits));

        // The root is NaN where the logarithm is, infinite where that is, and 0 at 0.
        const Term root = square_root(x);
        return select(0 < root, select(root < Limits::max(), value, root), -1 / size_of(root));
    }

    static Term power(Term base, Term exponent) {
        if (const std::optional<dd_real> value = exponent.constant();
            value && abs(*value) < 32 && 2 * *value == nint(2 * *value)) {
            const Term positive = apply(Op::power, base, Term(floor(abs(*value)))) * square_root(base);
            return *value < 0 ? 1 / positive : positive;
        }

        // A negative base has a power only under a whole exponent.
        const Term size = select(0 < size_of(exponent), exponential(exponent * logarithm(size_of(base))), 1 + exponent);
        const Term whole = exponent + Term::pattern(bits_of_rounder());
        const Term is_fractional = 0 < size_of(whole - rounder - exponent);
        return select(base < 0, select(is_fractional, square_root(base), size ^ lowest_bit_as_sign(whole)), size);
    }

    // As a pattern it is rounded in this format, even where the other operand is a constant.
    static std::uint64_t bits_of_rounder() {
        return std::bit_cast<std::conditional_t<is_f32, std::uint32_t, std::uint64_t>>(static_cast<Real>(rounder));
    }
};

// Whether each node is a product that only sums use, so that fusing it into all of them saves an operation.
std::vector<char> fusible_products(const Tape& tape) {
    std::vector<char> is_fusible;
    for (const GraphNode& node : tape.nodes) {
        is_fusible.push_back(node.op == Op::multiply ? 1 : 0);
        if (node.op == Op::add || node.op == Op::subtract) continue;
        for (const int operand : node.operands) is_fusible[operand] = 0;
    }
    for (const int output : tape.outputs) is_fusible[output] = 0;
    return is_fusible;
}

Tape with_products_fused(const Tape& tape) {
    const std::vector<char> is_fusible = fusible_products(tape);
    return Tape(tape.rewritten([&](const GraphNode& node, const Terms& values) {
        const auto [a, b, c] = node.operands;
        if ((node.op != Op::add && node.op != Op::subtract) || is_fusible[a] + is_fusible[b] == 0)
            return apply(node.op, values[a], values[b], values[c]);
        const auto [p, q, none] = tape.nodes[is_fusible[b] != 0 ? b : a].operands;
        const double sign = node.op == Op::add ? 1 : -1;
        return is_fusible[b] != 0 ? mul_add(sign * values[p], values[q], values[a])
                                  : mul_add(values[p], values[q], sign * values[b]);
    }));
}

}  // namespace

Program::Program(const Tape& formulas, Precision precision) : precision(precision) {
    const Graph graph;
    const bool is_f32 = precision == Precision::f32;
    const auto lower = [&](const GraphNode& node, const Terms& values) {
        const auto [a, b, c] = node.operands;
        return (is_f32 ? Functions<float>::lowered : Functions<double>::lowered)(node.op, values[a], values[b],
                                                                                 values[c]);
    };

    // The second pass is for the magnitudes that the first leaves.
    const Tape lowered(Tape(formulas.rewritten(lower)).rewritten(lower));
    const Tape fused = with_products_fused(lowered);
    static_cast<Tape&>(*this) = Tape(fused.rewritten([&](GraphNode node, const Terms& values) {
        for (int& operand : node.operands) operand = values[operand].id();
        // Many processors have adders that would stand idle beside their multipliers.
        if (node.op == Op::multiply && Term::at(node.operands[0]) == 2)
            return Term::of({Op::add, node.level, {node.operands[1], node.operands[1]}});
        if (node.op != Op::negate) return Term::of(node);
        const Term negated = Term::at(node.operands[0]);
        if (negated.op() != Op::subtract) return negated ^ Term::pattern(1ULL << (is_f32 ? 31 : 63));
        return Term::of({Op::subtract, node.level, {negated.operand(1).id(), negated.operand(0).id()}});
    }));
}

std::uint64_t Program::bits_of(const GraphNode& node) const {
    if (node.op == Op::pattern) return node.index;
    const double value = to_double(node.value);
    return precision == Precision::f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                       : std::bit_cast<std::uint64_t>(value);
}

}  // namespace pendula
