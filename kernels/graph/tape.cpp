#include "kernels/graph/tape.hpp"

#include <algorithm>

namespace pendula {

Tape::Tape(const Terms& results) {
    int last = 0;
    for (const Term result : results) last = std::max(last, result.id());
    std::vector<char> is_needed(last + 1);
    is_needed[0] = 1;
    for (const Term result : results) is_needed[result.id()] = 1;
    for (int id = last; id > 0; --id) {
        if (is_needed[id] == 0) continue;
        for (const int operand : Term::at(id).node().operands) is_needed[operand] = 1;
    }

    std::vector<int> places(last + 1);
    for (int id = 0; id <= last; ++id) {
        if (is_needed[id] == 0) continue;
        places[id] = static_cast<int>(nodes.size());
        for (int& operand : nodes.emplace_back(Term::at(id).node()).operands) operand = places[operand];
    }
    for (const Term result : results) outputs.push_back(places[result.id()]);
}

Terms Tape::terms() const {
    return run<Term>(Term::of);
}

Terms Tape::terms(const std::function<Term(Term)>& replacement) const {
    return run<Term>(
        [&](const GraphNode& leaf) { return leaf.op == Op::input ? replacement(Term::of(leaf)) : Term::of(leaf); });
}

Terms Tape::rewritten(const std::function<Term(const GraphNode&, const Terms&)>& replacement) const {
    Terms values, results;
    for (const GraphNode& node : nodes) values.push_back(node.is_leaf() ? Term::of(node) : replacement(node, values));
    for (const int output : outputs) results.push_back(values[output]);
    return results;
}

bool Tape::reads(Level level, int index) const {
    return std::ranges::contains(
        nodes, GraphNode{.op = Op::input, .level = level, .index = static_cast<std::uint64_t>(index)});
}

bool Tape::uses(std::initializer_list<Op> ops) const {
    return std::ranges::any_of(nodes, [&](const GraphNode& node) {
        return node.level == Level::state && std::ranges::contains(ops, node.op);
    });
}

int Tape::cost() const {
    constexpr int wave = 4, function = 30;  // a sine of an angle comes from the direction that is carried
    int sum = 0;
    for (const GraphNode& node : nodes) {
        if (node.level < Level::lane || node.is_leaf() || node.op == Op::negate || node.op == Op::changing_as) continue;
        sum += node.op == Op::sine || node.op == Op::cosine ? wave : node.op >= Op::power ? function : 1;
    }
    return sum;
}

}  // namespace pendula
