#include "host/system/formula_text.hpp"

#include <algorithm>
#include <map>

namespace pendula {
namespace {

// How tightly a text holds together.
enum class Binding : std::uint8_t { sum, product, power, atom };

struct Wording {
    std::string text;  // empty once it is too long
    Binding binding = Binding::atom;

    std::string at_least(Binding wanted) const { return binding < wanted ? "(" + text + ")" : text; }
};

Wording worded(Op op, const Wording& a, const Wording& b) {
    using enum Binding;
    static const std::map<Op, std::string_view> names{
        {Op::square_root, "sqrt"}, {Op::magnitude, "abs"}, {Op::sign, "sign"},         {Op::larger, "max"},
        {Op::sine, "sin"},         {Op::cosine, "cos"},    {Op::arc_tangent, "atan2"}, {Op::exponential, "exp"},
        {Op::logarithm, "log"},    {Op::tanh, "tanh"},     {Op::sinh, "sinh"}};
    switch (op) {
        case Op::add:
            return {a.text + " + " + b.text, sum};
        case Op::subtract:
            return {a.text + " - " + b.at_least(product), sum};
        case Op::negate:
            return {"-" + a.at_least(product), sum};
        case Op::multiply:
            return a.text == b.text ? Wording{a.at_least(atom) + "^2", power}
                                    : Wording{a.at_least(product) + "*" + b.at_least(product), product};
        case Op::divide:
            return {a.at_least(product) + "/" + b.at_least(power), product};
        case Op::inverse:
            return {"1/" + a.at_least(power), product};
        case Op::power:
            return {a.at_least(atom) + "^" + b.at_least(atom), power};
        default:
            return {fmt::format("{}({}{})", names.at(op), a.text, operand_count(op) == 2 ? ", " + b.text : "")};
    }
}

Wording apply(Op op, const Wording& a, const Wording& b, const Wording& /*c*/) {
    constexpr std::size_t longest = 600;
    const bool is_too_long = a.text.empty() || b.text.empty() || a.text.size() + b.text.size() > longest;
    return is_too_long ? Wording{} : worded(op, a, b);
}

}  // namespace

std::vector<std::string> formula_texts(const Tape& formulas, const System& system) {
    const auto leaf = [&](const GraphNode& node) -> Wording {
        if (node.op == Op::constant)
            return {fmt::format("{:.10g}", to_double(node.value)), node.value < 0 ? Binding::sum : Binding::atom};
        if (node.level == Level::setup) return {system.parameters.at(node.index - parameter_slot(0)).name};
        return {node.index == time_input ? "t" : system.variables.at(node.index).name};
    };
    std::vector<std::string> texts;
    for (const Wording& each : formulas.run<Wording>(leaf))
        texts.push_back(each.text.empty() ? "(too long to show)" : each.text);
    return texts;
}

}  // namespace pendula
