// Encodes a program's few operations for one instruction set.
//
// The code is a function of five addresses, in the order of `Bank`. It has no branch, and calls nothing.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/graph/node.hpp"
#include "kernels/interface/instruction_set.hpp"
#include "kernels/interface/job.hpp"

namespace pendula {

enum class Bank : std::uint8_t { from, fixed, to, spills, constants };

struct Address {
    Bank bank;
    int offset;  // bytes
};

// A register, or else memory.
struct Operand {
    int number = -1;
    Address address{};

    bool is_register() const { return number >= 0; }
};

class Assembler {
  public:
    virtual ~Assembler() = default;

    virtual int registers() const = 0;

    // Whether this operand may be in memory. At most one is.
    virtual bool reads_memory(Op op, int position) const = 0;

    // Whether the result may replace this operand. It may always take a register that holds no operand.
    virtual bool may_overwrite(Op op, int position) const = 0;

    virtual void load(int target, Address from) = 0;
    virtual void store(Address to, int source) = 0;
    virtual void operate(Op op, int target, const std::array<Operand, 3>& operands) = 0;
    virtual void shift(Op op, int target, int source, int bits) = 0;
    virtual void finish() = 0;

    std::vector<std::uint8_t> code;

  protected:
    void add_word(std::uint32_t word) {
        for (int bit = 0; bit < 32; bit += 8) code.push_back(word >> bit);
    }
};

// Any of them runs on any host, so that each can be tested.
std::unique_ptr<Assembler> x86_assembler(InstructionSet set, Precision precision);
std::unique_ptr<Assembler> neon_assembler(Precision precision);

}  // namespace pendula
