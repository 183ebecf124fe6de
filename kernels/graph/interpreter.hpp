// Runs a program on one lane, on any processor. It defines the bits that generated code must give.
#pragma once

#include <bit>
#include <cstddef>
#include <vector>

#include "kernels/graph/lowering.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula {

// For one thread at a time. It refers to the program, whose precision must be that of `Real`.
template <class Real>
class Interpreter {
  public:
    explicit Interpreter(const Program& program) : program_(&program) {
        for (const GraphNode& node : program.nodes) values_.push_back(from_bits(program.bits_of(node)));
    }

    // Inputs of `Level::lane` come from `fixed`, and all others from `from`. In each, numbers lie `stride` apart.
    void operator()(const Real* from, const Real* fixed, Real* to, std::size_t stride = 1) {
        Real* value = values_.data();
        for (const GraphNode& node : program_->nodes) {
            const auto [a, b, c] = node.operands;
            if (node.op == Op::input) *value = (node.level == Level::lane ? fixed : from)[node.index * stride];
            if (!node.is_leaf()) *value = result_of(node.op, values_[a], values_[b], values_[c]);
            ++value;
        }
        for (std::size_t i = 0; i < program_->outputs.size(); ++i) to[i * stride] = values_[program_->outputs[i]];
    }

  private:
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

    static Bits bits(Real x) { return std::bit_cast<Bits>(x); }
    static Real from_bits(std::uint64_t x) { return std::bit_cast<Real>(static_cast<Bits>(x)); }

    static Real result_of(Op op, Real a, Real b, Real c) {
        switch (op) {
            case Op::add:
                return a + b;
            case Op::subtract:
                return a - b;
            case Op::multiply:
                return a * b;
            case Op::divide:
                return a / b;
            case Op::mul_add:
                return mul_add(a, b, c);
            case Op::neg_mul_add:
                return neg_mul_add(a, b, c);
            case Op::square_root:
                return square_root(a);
            case Op::less:
                return from_bits(a < b ? ~0ULL : 0);
            case Op::select:
                return bits(a) != 0 ? b : c;
            case Op::bit_and:
                return from_bits(bits(a) & bits(b));
            case Op::bit_or:
                return from_bits(bits(a) | bits(b));
            case Op::bit_xor:
                return from_bits(bits(a) ^ bits(b));
            case Op::shift_left:
                return from_bits(bits(a) << static_cast<int>(b));
            default:
                return from_bits(bits(a) >> static_cast<int>(b));
        }
    }

    const Program* program_;
    std::vector<Real> values_;  // of each node
};

}  // namespace pendula
