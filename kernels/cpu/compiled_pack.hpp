// The lanes that one thread steps together, under a kernel that is compiled in. worker.hpp says what a pack provides.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/cpu/packing.hpp"
#include "kernels/measures/lane.hpp"

namespace pendula::inline PENDULA_TARGET {

// `Wide` is a pack of the kernel's number type, or that type itself on the scalar path.
template <class Kernel, class Wide>
class CompiledPack {
  public:
    using Real = Kernel::Real;
    using Measure = Kernel::template On<Real>;
    using Result = Measure::Result;
    static constexpr int most_lanes = lanes_in<Wide, Real>;

    CompiledPack(const Job& job, const Source& source) : job_(job), source_(source), setup_(source.base) {}

    static constexpr int width() { return most_lanes; }
    static constexpr int channels() { return Result::channels; }

    std::optional<Result> start(int place, std::uint32_t index) {
        vary(setup_, source_, index);
        return lanes[place].start(setup_, source_.prefix, job_);
    }

    // The hot loop.
    [[gnu::noinline]] std::uint64_t step(std::uint64_t& steps_left, std::uint64_t live) {
        WideState state = state_;
        std::uint64_t alerted = 0;
        std::uint64_t left = steps_left;
        while (left != 0 && alerted == 0) {
            WideState next = measure_.step(state);
            if constexpr (Measure::hooks.events) {
                alerted = raised_lanes(measure_.alert(state, next)) & live;
                if (alerted != 0) before_ = state;
            }
            state = next;
            --left;
        }
        state_ = state;
        steps_left = left;
        return alerted;
    }

    std::optional<Result> review(int place, bool alerted) {
        typename Measure::State before{};
        if (alerted) gather<Real>(before_, place, before);
        gather<Real>(state_, place, lanes[place].state);
        return lanes[place].review(before, alerted, job_);
    }

    [[gnu::noinline]] void resume(int place) {
        scatter<Real>(measure_, place, lanes[place].measure);
        scatter<Real>(state_, place, lanes[place].state);
    }

    // From zeros the lane turns to NaN, which costs nothing, unlike subnormals.
    void make_idle(int place) {
        scatter<Real>(measure_, place, Measure{});
        scatter<Real>(state_, place, typename Measure::State{});
    }

    std::array<Lane<Measure>, most_lanes> lanes{};

  private:
    using WideMeasure = Kernel::template On<Wide>;
    using WideState = WideMeasure::State;

    WideMeasure measure_{};
    WideState state_{};
    WideState before_{};  // the state one step earlier, after an alert

    const Job job_;
    const Source& source_;
    Setup setup_;  // of the latest sample
};

}  // namespace pendula::inline PENDULA_TARGET
