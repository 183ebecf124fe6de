// Compiled once for each instruction set, with PENDULA_TARGET naming it.
#include "kernels/cpu/target.hpp"

#include <algorithm>

#include "kernels/cpu/compiled_pack.hpp"
#include "kernels/cpu/passages.hpp"
#include "kernels/cpu/worker.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/single/dynamics.hpp"

#ifdef PENDULA_HIGHWAY_TARGET
#include "kernels/numbers/pack.hpp"
#endif

namespace pendula {
namespace {

#ifndef PENDULA_HIGHWAY_TARGET
template <class Real, int Vectors>
using Interleaved = Real;
#elifdef PENDULA_SANITIZE
template <class Real, int Vectors>
using Interleaved = Pack<Real, 1>;
#else
template <class Real, int Vectors>
using Interleaved = Pack<Real, Vectors>;
#endif

// AVX2 has half as many registers as the others, so a third vector of any but the smallest state mostly adds spills.
template <class Kernel, InstructionSet Set = InstructionSet::PENDULA_TARGET>
constexpr int vectors_for() {
    constexpr bool is_cramped = Set == InstructionSet::avx2 && Kernel::numbers_in_state > 5;
    return std::clamp(Kernel::traits.interleaved_numbers / Kernel::numbers_in_state, 1, is_cramped ? 2 : 3);
}

template <class Kernel>
using Wide = Interleaved<typename Kernel::Real, vectors_for<Kernel>()>;
using WideOrbits = Interleaved<double, 2>;

std::uint64_t work(const Job& job, const Source& source, Feed& feed, ResultArrays results) {
    std::uint64_t steps = 0;
    visit_kernel(job, [&]<class Kernel>(Kernel) {
        steps = Worker<CompiledPack<Kernel, Wide<Kernel>>>(job, source, feed, results).run();
    });
    return steps;
}

std::unique_ptr<Dynamics> dynamics(int model, const Setup& setup) {
    std::unique_ptr<Dynamics> result;
    Kernels::visit(model, [&]<class Entry>(Entry) { result = std::make_unique<ModelDynamics<Entry>>(setup); });
    return result;
}

void passages(const Job& job, std::uint32_t first, std::uint32_t last, std::span<Setup> setups,
              std::span<std::vector<Passage>> found) {
    Kernels::visit(job.model, [&]<class Entry>(Entry) {
        using Model = ChosenModel<Entry, false, double>;
        if constexpr (constexpr Layout layout = Model::Plain::layout();
                      layout.is_planar && layout.arms == 2 && layout.is_autonomous()) {
            follow_passages<Model, WideOrbits>(job.schedule.dt, first, last, setups, found);
        }
    });
}

}  // namespace

template <>
CpuTarget make_cpu_target<InstructionSet::PENDULA_TARGET>() {
    constexpr std::array names{"scalar", "avx2", "avx512", "neon"};
    return {names[static_cast<int>(InstructionSet::PENDULA_TARGET)],
            InstructionSet::PENDULA_TARGET,
            lanes_in<Interleaved<double, 1>, double>,
            work,
            dynamics,
            passages,
            lanes_in<WideOrbits, double>};
}

}  // namespace pendula
