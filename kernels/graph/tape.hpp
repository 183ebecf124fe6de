// Formulas as straight-line code: just the nodes that some outputs need, each after its operands.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "kernels/graph/term.hpp"

namespace pendula {

using Terms = std::vector<Term>;

struct Tape {
    Tape() = default;
    explicit Tape(const Terms& results);

    // Runs it on any number type that has `apply`. `leaf(node)` gives a constant or an input.
    template <class Number, class Leaf>
    std::vector<Number> run(const Leaf& leaf) const {
        std::vector<Number> values(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const GraphNode& node = nodes[i];
            const auto [a, b, c] = node.operands;
            values[i] = node.is_leaf() ? leaf(node) : apply(node.op, values[a], values[b], values[c]);
        }
        std::vector<Number> results;
        results.reserve(outputs.size());
        for (const int output : outputs) results.push_back(values[output]);
        return results;
    }

    // In the present graph: as it is, or with each input replaced.
    Terms terms() const;
    Terms terms(const std::function<Term(Term input)>& replacement) const;

    // Likewise, with each operation replaced. `earlier` holds what has become of the nodes before it.
    Terms rewritten(const std::function<Term(const GraphNode&, const Terms& earlier)>& replacement) const;

    bool reads(Level level, int index) const;
    bool uses(std::initializer_list<Op> ops) const;

    // Roughly the instructions that it takes at each step.
    int cost() const;

    std::vector<GraphNode> nodes;  // the first is the constant 0, which stands for any operand that is absent
    std::vector<int> outputs;
};

}  // namespace pendula
