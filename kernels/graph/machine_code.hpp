// A program as vector instructions.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/graph/lowering.hpp"
#include "kernels/interface/instruction_set.hpp"

namespace pendula {

constexpr int vector_bytes(InstructionSet set) {
    return set == InstructionSet::avx512 ? 64 : set == InstructionSet::avx2 ? 32 : 16;
}

// It works on the first vectors in each row of its inputs and outputs, which are `vectors` wide. assembler.hpp says how
// the code is called.
struct MachineCode {
    MachineCode(const Program& program, InstructionSet set, int vectors);

    std::vector<std::uint8_t> code, constants;
    int spill_bytes = 0;
    int vectors_at_once = 1;
};

}  // namespace pendula
