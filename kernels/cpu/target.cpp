// Compiled once for each instruction set, with PENDULA_TARGET naming it.
#include "kernels/cpu/target.hpp"

#include <type_traits>

#include "kernels/cpu/replay.hpp"
#include "kernels/cpu/worker.hpp"
#include "kernels/registry.hpp"

#ifdef PENDULA_HIGHWAY_TARGET
#include "kernels/numbers/pack.hpp"
#endif

namespace pendula {
namespace {

#if !defined(PENDULA_HIGHWAY_TARGET)
template <class Kernel>
using Wide = typename Kernel::Real;
#elif defined(PENDULA_SANITIZE)
template <class Kernel>
using Wide = Pack<typename Kernel::Real, 1>;
#else
// As many vectors as measured fastest: larger states run out of registers sooner.
template <class Kernel>
using Wide =
    Pack<typename Kernel::Real, sizeof(typename Kernel::template On<float>::State) <= 8 * sizeof(float) ? 3 : 2>;
#endif

// NOLINTNEXTLINE(readability-non-const-parameter): the worker writes through it
std::uint64_t work(const Job& job, const Source& source, Feed& feed, double* values) {
    std::uint64_t steps = 0;
    visit_kernel(job,
                 [&]<class Kernel>(Kernel) { steps = Worker<Kernel, Wide<Kernel>>(job, source, feed, values).run(); });
    return steps;
}

std::unique_ptr<Trajectory> replay(const Job& job, const Setup& setup, const std::array<double, 2>& angles) {
    std::unique_ptr<Trajectory> trajectory;
    visit_model(job, [&]<class Model>(Model) {
        trajectory = std::make_unique<Replay<typename Model::template On<typename Model::Real>>>(job, setup, angles);
    });
    return trajectory;
}

void carry(const Job& job, Setup& setup, TangentBasis& basis, double dt, std::uint32_t steps) {
    visit_model(
        job, [&]<class Model>(Model) { carry_tangents<typename Model::template On<double>>(setup, basis, dt, steps); });
}

}  // namespace

template <>
CpuTarget make_cpu_target<InstructionSet::PENDULA_TARGET>() {
    constexpr std::array names{"scalar", "avx2", "avx512", "neon"};
    return {names[static_cast<int>(InstructionSet::PENDULA_TARGET)], work, replay, carry};
}

}  // namespace pendula
