// Finds which of the compiled instruction sets this processor has.
#include "kernels/cpu/target.hpp"

namespace pendula {
namespace {

std::vector<CpuTarget> supported_targets() {
    std::vector<CpuTarget> targets;
#ifdef PENDULA_SCALAR_ONLY
#elifdef __x86_64__
    // Below AVX2 there is no fused multiply-add, so vectors could not give the same bits.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
#ifndef PENDULA_SANITIZE
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw")) {
            targets.push_back(make_cpu_target<InstructionSet::avx512>());
        }
#endif
        targets.push_back(make_cpu_target<InstructionSet::avx2>());
    }
#elifdef __aarch64__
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
