// The processors for which there is vector code.
#pragma once

#include <cstdint>

namespace pendula {

enum class InstructionSet : std::uint8_t { scalar, avx2, avx512, neon };

}  // namespace pendula
