// Allocates registers. The code is straight, so the best value to evict is known: the one that is next used last.
#include "kernels/graph/machine_code.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "kernels/graph/assembler.hpp"

namespace pendula {
namespace {

bool is_shift(Op op) {
    return op == Op::shift_left || op == Op::shift_right;
}

int register_operands(Op op) {
    return is_shift(op) ? 1 : operand_count(op);
}

// The program for several vectors, which take turns at runs of operations. A step is one long chain of them, and a core
// cannot see far enough ahead to find the next vector's. Input and output i become `copies` × i and the next few.
Program interleaved(const Program& program, int copies) {
    constexpr int run = 24;  // shorter ones spill more registers
    const int count = static_cast<int>(program.nodes.size());
    Program result = program;
    result.nodes.clear();
    result.outputs.clear();
    std::vector<std::vector<int>> places(copies, std::vector<int>(count));
    const auto add = [&](int index, int copy) {
        GraphNode node = program.nodes[index];
        if (copy > 0 && node.op < Op::input) return places[0][index];  // they share a constant
        if (node.op == Op::input) node.index = copies * node.index + copy;
        for (int& operand : node.operands) operand = places[copy][operand];
        result.nodes.push_back(node);
        return static_cast<int>(result.nodes.size()) - 1;
    };
    for (int first = 0; first < count; first += run) {
        for (int copy = 0; copy < copies; ++copy) {
            for (int index = first; index < std::min(first + run, count); ++index)
                places[copy][index] = add(index, copy);
        }
    }
    for (const int output : program.outputs) {
        for (const std::vector<int>& own : places) result.outputs.push_back(own[output]);
    }
    return result;
}

class Allocator {
  public:
    Allocator(const Program& program, Assembler& assembler, int vector_bytes, int row_bytes, MachineCode& result)
        : program_(program),
          assembler_(assembler),
          bytes_(vector_bytes),
          row_bytes_(row_bytes),
          result_(result),
          values_(program.nodes.size()),
          holders_(assembler.registers()) {}

    void write_all() {
        for (int node = std::ssize(values_) - 1; node >= 0; --node) {
            for (Value* operand : operands_of(program_.nodes[node])) {
                if (operand != nullptr) operand->uses.push_back(node);
            }
        }
        std::vector<std::vector<int>> rows(values_.size());
        for (int row = 0; row < std::ssize(program_.outputs); ++row) rows[program_.outputs[row]].push_back(row);

        for (const auto& [node, result, own_rows] : std::views::zip(program_.nodes, values_, rows)) {
            node.is_leaf() ? place_leaf(node, result) : compute(node, result);
            for (const int row : own_rows) {
                if (result.number < 0) load(result, {});
                result.home = {Bank::to, offset_of(row)};
                assembler_.store(*result.home, result.number);
            }
            if (result.uses.empty()) forget(result);
        }
        assembler_.finish();
    }

  private:
    struct Value {
        int number = -1;  // of its register
        std::optional<Address> home;
        std::vector<int> uses;  // nodes, the next one last
    };
    using Operands = std::array<Value*, 3>;

    int offset_of(int index) const {
        return index / result_.vectors_at_once * row_bytes_ + index % result_.vectors_at_once * bytes_;
    }

    Operands operands_of(const GraphNode& node) {
        Operands operands{};
        for (int i = 0; i < register_operands(node.op); ++i) operands.at(i) = &values_[node.operands.at(i)];
        return operands;
    }

    void place_leaf(const GraphNode& node, Value& result) {
        if (node.op == Op::input) {
            result.home = {node.level == Level::lane ? Bank::fixed : Bank::from,
                           offset_of(static_cast<int>(node.index))};
            return;
        }
        result.home = {Bank::constants, static_cast<int>(result_.constants.size())};
        const int element_bytes = program_.precision == Precision::f32 ? 4 : 8;
        for (int byte = 0; byte < bytes_; ++byte)
            result_.constants.push_back(program_.bits_of(node) >> 8 * (byte % element_bytes));
    }

    void compute(const GraphNode& node, Value& result) {
        now_ = static_cast<int>(&result - values_.data());
        const Operands operands = operands_of(node);
        const int count = register_operands(node.op);

        // Of those in memory, the one that is wanted again last stays there.
        int in_memory = -1;
        for (int i = 0; i < count; ++i) {
            if (operands.at(i)->number >= 0 || !assembler_.reads_memory(node.op, i) ||
                std::ranges::count(operands, operands.at(i)) > 1)
                continue;
            if (in_memory < 0 || use_after_next(*operands.at(i)) > use_after_next(*operands.at(in_memory)))
                in_memory = i;
        }
        std::array<Operand, 3> places;
        for (int i = 0; i < count; ++i) {
            Value& operand = *operands.at(i);
            if (operand.number < 0 && i != in_memory) load(operand, operands);
            places.at(i) = {operand.number, operand.home.value_or(Address{})};
        }
        for (int i = 0; i < count; ++i) operands.at(i)->uses.pop_back();

        int target = -1;
        for (int i = 0; i < count; ++i) {
            if (operands.at(i)->uses.empty() && i != in_memory && assembler_.may_overwrite(node.op, i))
                target = places.at(i).number;
        }
        if (target < 0) target = free_register(operands);
        is_shift(node.op)
            ? assembler_.shift(node.op, target, places[0].number, to_int(program_.nodes[node.operands[1]].value))
            : assembler_.operate(node.op, target, places);

        for (int i = 0; i < count; ++i) {
            if (operands.at(i)->uses.empty()) forget(*operands.at(i));
        }
        hold(result, target);
    }

    static int use_after_next(const Value& value) {
        return value.uses.size() > 1 ? value.uses[value.uses.size() - 2] : std::numeric_limits<int>::max();
    }

    void hold(Value& value, int number) {
        value.number = number;
        holders_[number] = &value;
    }

    void load(Value& value, const Operands& kept) {
        hold(value, free_register(kept));
        assembler_.load(value.number, *value.home);
    }

    void forget(Value& value) {
        if (value.number >= 0) holders_[value.number] = nullptr;
        if (value.home && value.home->bank == Bank::spills) free_spills_.push_back(value.home->offset);
        value = {};
    }

    // A value that is also in memory needs no store, so it counts as if its next use were farther off.
    int free_register(const Operands& kept) {
        const auto next_use = [&](const Value* held) {
            return held == nullptr                     ? std::numeric_limits<int>::max()
                   : std::ranges::contains(kept, held) ? -1
                                                       : (held->uses.back() - now_) * (held->home ? 4 : 1);
        };
        const auto chosen = std::ranges::max_element(holders_, {}, next_use);
        if (Value* evicted = std::exchange(*chosen, nullptr)) {
            if (!evicted->home) spill(*evicted);
            evicted->number = -1;
        }
        return static_cast<int>(chosen - holders_.begin());
    }

    void spill(Value& value) {
        if (free_spills_.empty())
            free_spills_.push_back(std::exchange(result_.spill_bytes, result_.spill_bytes + bytes_));
        value.home = {Bank::spills, free_spills_.back()};
        free_spills_.pop_back();
        assembler_.store(*value.home, value.number);
    }

    const Program& program_;
    Assembler& assembler_;
    int bytes_, row_bytes_;
    int now_ = 0;  // the node being computed
    MachineCode& result_;
    std::vector<Value> values_;
    std::vector<Value*> holders_;  // of each register
    std::vector<int> free_spills_;
};

}  // namespace

MachineCode::MachineCode(const Program& program, InstructionSet set, int vectors) {
    constexpr std::size_t longest_to_interleave = 400;  // nodes; a longer program has enough independent work
    vectors_at_once = vectors % 2 == 0 && program.nodes.size() <= longest_to_interleave ? 2 : 1;
    const Program turns = interleaved(program, vectors_at_once);
    const auto assembler =
        set == InstructionSet::neon ? neon_assembler(program.precision) : x86_assembler(set, program.precision);
    Allocator(turns, *assembler, vector_bytes(set), vectors * vector_bytes(set), *this).write_all();
    code = std::move(assembler->code);
}

}  // namespace pendula
