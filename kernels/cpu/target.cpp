// Compiled once for each instruction set, with PENDULA_TARGET naming it.
#include "kernels/cpu/target.hpp"

#include <algorithm>

#include "kernels/cpu/passages.hpp"
#include "kernels/cpu/worker.hpp"
#include "kernels/registry.hpp"
#include "kernels/single/equations.hpp"
#include "kernels/single/replay.hpp"
#include "kernels/single/tangents.hpp"

#ifdef PENDULA_HIGHWAY_TARGET
#include "kernels/numbers/pack.hpp"
#endif

namespace pendula {
namespace {

#if !defined(PENDULA_HIGHWAY_TARGET)
template <class Real, int Vectors>
using Interleaved = Real;
#elif defined(PENDULA_SANITIZE)
template <class Real, int Vectors>
using Interleaved = Pack<Real, 1>;
#else
template <class Real, int Vectors>
using Interleaved = Pack<Real, Vectors>;
#endif

// As many vectors as measured fastest. More hide the latency of a mass matrix's solve, but spill more registers.
template <class Kernel>
constexpr int vectors_for() {
    constexpr int numbers = sizeof(typename Kernel::template On<float>::State) / sizeof(float);
    constexpr int room = !Kernel::model.is_planar ? 26 : Kernel::model.arms == 2 && Kernel::model.is_chain ? 21 : 15;
    return std::clamp(room / numbers, 1, 3);
}

template <class Kernel>
using Wide = Interleaved<typename Kernel::Real, vectors_for<Kernel>()>;
using WideOrbits = Interleaved<double, 2>;

// NOLINTNEXTLINE(readability-non-const-parameter): the worker writes through it
std::uint64_t work(const Job& job, const Source& source, Feed& feed, double* values) {
    std::uint64_t steps = 0;
    visit_kernel(job,
                 [&]<class Kernel>(Kernel) { steps = Worker<Kernel, Wide<Kernel>>(job, source, feed, values).run(); });
    return steps;
}

std::unique_ptr<Equations> equations(const Job& job, const Setup& setup) {
    std::unique_ptr<Equations> result;
    visit_general_model(job, [&]<class Model>(Model) { result = std::make_unique<ModelEquations<Model>>(setup); });
    return result;
}

std::unique_ptr<Trajectory> replay(const Job& job, const Sample& sample, const Prefix& prefix,
                                   const Coordinates& start) {
    std::unique_ptr<Trajectory> trajectory;
    visit_model(job, [&]<class Model>(Model) {
        trajectory = std::make_unique<Replay<typename Model::template On<typename Model::Real>>>(
            job, sample, prefix, start, equations(job, sample.setup));
    });
    return trajectory;
}

TangentFrame first_frame(const Job& job, const Setup& setup) {
    TangentFrame frame;
    visit_general_model(job, [&]<class Model>(Model) { frame = start_frame<Model>(setup); });
    return frame;
}

bool carry(const Job& job, const Setup& setup, TangentFrame& frame, double dt, std::uint32_t steps) {
    bool is_sound = false;
    visit_general_model(job, [&]<class Model>(Model) {
        is_sound = carry_frame<typename Model::template On<double>>(setup, frame, dt, steps);
    });
    return is_sound;
}

void passages(const Job& job, std::uint32_t first, std::uint32_t last, std::span<Setup> setups,
              std::span<std::vector<Passage>> found) {
    Models::visit(job.model, [&]<class ModelTag>(ModelTag) {
        using Model = ChosenModel<ModelTag, false, double>;
        if constexpr (Model::info.is_planar && Model::info.arms == 2) {
            follow_passages<Model, WideOrbits>(job.schedule.dt, first, last, setups, found);
        }
    });
}

}  // namespace

template <>
CpuTarget make_cpu_target<InstructionSet::PENDULA_TARGET>() {
    constexpr std::array names{"scalar", "avx2", "avx512", "neon"};
    return {names[static_cast<int>(InstructionSet::PENDULA_TARGET)],
            lanes_in<Interleaved<double, 1>, double>,
            work,
            replay,
            equations,
            first_frame,
            carry,
            passages,
            lanes_in<WideOrbits, double>};
}

}  // namespace pendula
