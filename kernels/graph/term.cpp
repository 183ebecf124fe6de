#include "kernels/graph/term.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace pendula {
namespace {

thread_local Graph* innermost_graph = nullptr;

bool is(Term term, double value) {
    return term.op() == Op::constant && term.node().value == value;
}

Term node_of(Op op, Term a, Term b = {}, Term c = {}) {
    return Term::of({op, std::max({a.level(), b.level(), c.level()}), {a.id(), b.id(), c.id()}});
}

// In one order, so that both orders are one node. The slower operand comes first.
Term commuting(Op op, Term a, Term b, Term c = {}) {
    return std::pair(a.level(), a.id()) < std::pair(b.level(), b.id()) ? node_of(op, a, b, c) : node_of(op, b, a, c);
}

// Takes any minus sign off a term, and says whether there was one.
bool strip_sign(Term& term) {
    const bool is_negative = term.op() == Op::negate || (term.op() == Op::constant && term.node().value < 0);
    if (is_negative) term = -term;
    return is_negative;
}

Term signed_term(bool is_negative, Term term) {
    return is_negative ? -term : term;
}

// Whether they are p x and p y, where p changes less often than x and y. A sum of those needs only one product with p.
bool share_slow_factor(Term a, Term b) {
    return a.op() == Op::multiply && b.op() == Op::multiply && a.operand(0) == b.operand(0) &&
           a.operand(0).level() < std::min(a.level(), b.level());
}

Term sum_of(Term a, Term b) {
    if (is(a, 0) || is(b, 0)) return is(a, 0) ? b : a;
    const bool is_a_negative = strip_sign(a), is_b_negative = strip_sign(b);
    if (share_slow_factor(a, b))
        return a.operand(0) * (signed_term(is_a_negative, a.operand(1)) + signed_term(is_b_negative, b.operand(1)));
    if (is_a_negative == is_b_negative) return signed_term(is_a_negative, a == b ? 2 * a : commuting(Op::add, a, b));
    if (a == b) return 0;
    if (a.id() < b.id()) return signed_term(is_a_negative, node_of(Op::subtract, a, b));
    return signed_term(is_b_negative, node_of(Op::subtract, b, a));
}

// p (q x) becomes (p q) x where p and q both change less often than x, so that their product is formed less often too.
void gather_slow_factors(Term& slow, Term& fast) {
    if (fast.level() < slow.level()) std::swap(slow, fast);
    if (fast.op() != Op::multiply || std::max(slow.level(), fast.operand(0).level()) == fast.level()) return;
    slow = slow * fast.operand(0);
    fast = fast.operand(1);
}

Term product_of(Term a, Term b) {
    if (is(a, 0) || is(b, 0)) return 0;
    const bool is_negative = strip_sign(a) != strip_sign(b);
    gather_slow_factors(a, b);
    return signed_term(is_negative, is(a, 1) ? b : is(b, 1) ? a : commuting(Op::multiply, a, b));
}

Term quotient_of(Term a, Term b) {
    if (b.level() < a.level()) return a * (1 / b);
    if (is(a, 0)) return 0;
    const bool is_negative = strip_sign(a) != strip_sign(b);
    return signed_term(is_negative, node_of(Op::divide, a, b));
}

Term fused(Term a, Term b, Term c) {
    if (is(a, 0) || is(b, 0) || is(c, 0) || is(a, 1) || is(b, 1)) return a * b + c;
    const bool is_product_negative = strip_sign(a) != strip_sign(b), is_negative = strip_sign(c);
    if (a.constant() && share_slow_factor(b, c)) {
        return b.operand(0) *
               fused(signed_term(is_product_negative, a), b.operand(1), signed_term(is_negative, c.operand(1)));
    }
    if (a.constant()) gather_slow_factors(a, b);
    return signed_term(is_negative,
                       commuting(is_product_negative == is_negative ? Op::mul_add : Op::neg_mul_add, a, b, c));
}

// Small whole powers are products, which expand and differentiate as polynomials.
Term power_of(Term base, Term exponent) {
    const std::optional<dd_real> value = exponent.constant();
    if (value == 0.5) return square_root(base);
    if (!value || *value != nint(*value) || abs(*value) > 64) return node_of(Op::power, base, exponent);
    Term result = 1;
    for (int left = to_int(abs(*value)); left > 0; left /= 2, base = base * base) {
        if (left % 2 == 1) result = result * base;
    }
    return *value < 0 ? 1 / result : result;
}

}  // namespace

Term apply(Op op, Term a, Term b, Term c) {
    using enum Op;
    if (op == changing_as) return a.level() < Level::state ? a : node_of(op, a, b);
    const bool works_on_bits = op >= less && op <= shift_right;
    if (!works_on_bits && a.constant() && b.constant() && c.constant())
        return Term(apply(op, *a.constant(), *b.constant(), *c.constant()));

    switch (op) {
        case add:
            return sum_of(a, b);
        case subtract:
            return sum_of(a, -b);
        case multiply:
            return product_of(a, b);
        case divide:
            return quotient_of(a, b);
        case mul_add:
            return fused(a, b, c);
        case neg_mul_add:
            return fused(-a, b, c);
        case power:
            return power_of(a, b);
        case negate:
            return a.op() == negate ? a.operand(0) : node_of(negate, a);
        case magnitude:
        case cosine:
            strip_sign(a);
            return node_of(op, a);
        case sign:
        case inverse:
        case sine:
        case tanh:
        case sinh: {
            const bool is_negative = strip_sign(a);
            return signed_term(is_negative, node_of(op, a));
        }
        default:
            return node_of(op, a, b, c);
    }
}

Term::Term(double value) : Term(dd_real(value)) {}

Term::Term(const dd_real& value) : Term(of({.value = dd_real(value.x[0] + 0.0, value.x[1] + 0.0)})) {}  // no −0

Term Term::input(Level level, int index) {
    return of({.op = Op::input, .level = level, .index = static_cast<std::uint64_t>(index)});
}

Term Term::pattern(std::uint64_t bits) {
    return of({.op = Op::pattern, .index = bits});
}

Term Term::of(const GraphNode& node) {
    constexpr std::size_t most_nodes = 1'000'000;
    Graph& graph = *innermost_graph;
    if (graph.nodes_.size() >= most_nodes) throw GraphTooLarge();
    const auto [entry, is_new] = graph.ids_.try_emplace(node, static_cast<int>(graph.nodes_.size()));
    if (is_new) graph.nodes_.push_back(node);
    return at(entry->second);
}

Term Term::at(int id) {
    Term term;
    term.id_ = id;
    return term;
}

const GraphNode& Term::node() const {
    return innermost_graph->nodes_[id_];
}

std::optional<dd_real> Term::constant() const {
    return op() == Op::constant ? std::optional(node().value) : std::nullopt;
}

Graph::Graph() : outer_(std::exchange(innermost_graph, this)) {
    Term::of({});
}

Graph::~Graph() {
    innermost_graph = outer_;
}

std::size_t Graph::Hash::operator()(const GraphNode& node) const {
    std::size_t hash = node.index + std::to_underlying(node.op) + std::bit_cast<std::uint64_t>(node.value.x[0]);
    for (const int operand : node.operands) hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + operand;
    return hash;
}

}  // namespace pendula
