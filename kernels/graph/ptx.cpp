#include "kernels/graph/ptx.hpp"

#include <fmt/format.h>

namespace pendula {

std::string PtxBody::register_of(int node) const {
    return fmt::format("%{}{}", name_, node);
}

std::string PtxBody::declaration() const {
    return fmt::format(".reg .b{} %{}<{}>;\n", bits_in(program_->precision), name_, program_->nodes.size());
}

// Every operation names its rounding, which also forbids ptxas to fuse it with another.
std::string PtxBody::operation(const GraphNode& node, const std::string& target) const {
    const auto pattern = [&]() -> std::string_view {
        switch (node.op) {
            case Op::add:
                return "add.rn.f{0} {1}, {2}, {3};\n";
            case Op::subtract:
                return "sub.rn.f{0} {1}, {2}, {3};\n";
            case Op::multiply:
                return "mul.rn.f{0} {1}, {2}, {3};\n";
            case Op::divide:
                return "div.rn.f{0} {1}, {2}, {3};\n";
            case Op::mul_add:
                return "fma.rn.f{0} {1}, {2}, {3}, {4};\n";
            case Op::neg_mul_add:
                return "neg.f{0} {1}, {2};\nfma.rn.f{0} {1}, {1}, {3}, {4};\n";
            case Op::square_root:
                return "sqrt.rn.f{0} {1}, {2};\n";
            case Op::less:
                return "setp.lt.f{0} %p, {2}, {3};\nselp.b{0} {1}, -1, 0, %p;\n";
            case Op::select:
                return "setp.ne.b{0} %p, {2}, 0;\nselp.b{0} {1}, {3}, {4}, %p;\n";
            case Op::bit_and:
                return "and.b{0} {1}, {2}, {3};\n";
            case Op::bit_or:
                return "or.b{0} {1}, {2}, {3};\n";
            case Op::bit_xor:
                return "xor.b{0} {1}, {2}, {3};\n";
            case Op::shift_left:
                return "shl.b{0} {1}, {2}, {5:.0f};\n";
            case Op::shift_right:
                return "shr.b{0} {1}, {2}, {5:.0f};\n";
            default:
                return "mov.b{0} {1}, {6:#x};\n";
        }
    };
    const auto [a, b, c] = node.operands;
    return fmt::format(fmt::runtime(pattern()), bits_in(program_->precision), target, register_of(a), register_of(b),
                       register_of(c), to_double(program_->nodes[b].value), program_->bits_of(node));
}

std::string PtxBody::instructions(const Input& input) const {
    std::string text;
    for (int index = 0; const GraphNode& node : program_->nodes) {
        const std::string target = register_of(index++);
        text += node.op == Op::input ? input(node, target) : operation(node, target);
    }
    return text;
}

}  // namespace pendula
