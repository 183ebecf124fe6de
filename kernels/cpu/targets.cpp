// Finds which of the compiled instruction sets this processor has.
#include "kernels/cpu/target.hpp"

namespace pendula {
namespace {

std::vector<CpuTarget> supported_targets() {
    std::vector<CpuTarget> targets;
#ifdef PENDULA_HAS_AVX512
    if (__builtin_cpu_supports("x86-64-v4")) targets.push_back(make_cpu_target<InstructionSet::avx512>());
#endif
#ifdef PENDULA_HAS_AVX2
    // Below AVX2 there is no fused multiply-add, so vectors could not give the same bits.
    if (__builtin_cpu_supports("x86-64-v3")) targets.push_back(make_cpu_target<InstructionSet::avx2>());
#endif
#ifdef PENDULA_HAS_NEON
    targets.push_back(make_cpu_target<InstructionSet::neon>());
#endif
    targets.push_back(make_cpu_target<InstructionSet::scalar>());
    return targets;
}

}  // namespace

const std::vector<CpuTarget>& cpu_targets() {
    static const std::vector<CpuTarget> targets = supported_targets();
    return targets;
}

}  // namespace pendula
