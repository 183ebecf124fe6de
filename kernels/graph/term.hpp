// A number type that records. Arithmetic on terms adds nodes to a graph, so running any template on them, such as RK4,
// writes that template out as a formula.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "kernels/graph/node.hpp"

namespace pendula {

// A node of this thread's innermost `Graph`. It means nothing once that has gone; a `Tape` keeps a formula.
class Term {
  public:
    Term() = default;    // zero
    Term(double value);  // NOLINT(google-explicit-constructor): so that formulas read as they do on numbers
    explicit Term(const dd_real& value);

    static Term input(Level level, int index);
    static Term pattern(std::uint64_t bits);

    // The node with these very operands, without any simplification.
    static Term of(const GraphNode& node);
    static Term at(int id);

    int id() const { return id_; }
    const GraphNode& node() const;
    Op op() const { return node().op; }
    Level level() const { return node().level; }
    Term operand(int which) const { return at(node().operands.at(which)); }
    std::optional<dd_real> constant() const;

    // Equal formulas are one node.
    bool operator==(const Term&) const = default;

  private:
    int id_ = 0;
};

// Folds constants, drops zeros and ones, moves signs outwards, gathers slow factors, and takes one that two products
// share out of their sum. It never reorders a sum.
Term apply(Op op, Term a, Term b = {}, Term c = {});

// clang-format off
inline Term operator+(Term a, Term b) { return apply(Op::add, a, b); }
inline Term operator-(Term a, Term b) { return apply(Op::subtract, a, b); }
inline Term operator*(Term a, Term b) { return apply(Op::multiply, a, b); }
inline Term operator/(Term a, Term b) { return apply(Op::divide, a, b); }
inline Term operator-(Term a) { return apply(Op::negate, a); }
inline Term operator<(Term a, Term b) { return apply(Op::less, a, b); }
inline Term operator&(Term a, Term b) { return apply(Op::bit_and, a, b); }
inline Term operator|(Term a, Term b) { return apply(Op::bit_or, a, b); }
inline Term operator^(Term a, Term b) { return apply(Op::bit_xor, a, b); }
inline Term mul_add(Term a, Term b, Term c) { return apply(Op::mul_add, a, b, c); }
inline Term neg_mul_add(Term a, Term b, Term c) { return apply(Op::neg_mul_add, a, b, c); }
inline Term select(Term mask, Term if_true, Term if_false) { return apply(Op::select, mask, if_true, if_false); }
inline Term square_root(Term a) { return apply(Op::square_root, a); }
inline Term magnitude(Term a) { return apply(Op::magnitude, a); }
inline Term larger(Term a, Term b) { return apply(Op::larger, a, b); }
inline Term sine(Term a) { return apply(Op::sine, a); }
inline Term cosine(Term a) { return apply(Op::cosine, a); }
inline Term negative(Term a) { return a; }  // as with a pack, the sign bit is the flag
// clang-format on

struct GraphTooLarge : std::length_error {
    GraphTooLarge() : std::length_error("the formulas grow to more than a million operations") {}
};

// Holds this thread's terms for as long as it lives.
class Graph {
  public:
    Graph();
    Graph(const Graph&) = delete;
    ~Graph();

  private:
    friend class Term;

    struct Hash {
        std::size_t operator()(const GraphNode& node) const;
    };

    Graph* outer_;
    std::vector<GraphNode> nodes_;
    std::unordered_map<GraphNode, int, Hash> ids_;
};

}  // namespace pendula
