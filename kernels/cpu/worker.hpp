// One thread of the CPU engine: it steps a pack of lanes together, and refills a lane the moment it finishes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/cpu/feed.hpp"
#include "kernels/cpu/packing.hpp"
#include "kernels/interface/source.hpp"
#include "kernels/measures/lane.hpp"

namespace pendula::inline PENDULA_TARGET {

// `Wide` is a pack of the kernel's number type, or that type itself on the scalar path.
template <class Kernel, class Wide>
class Worker {
  public:
    Worker(const Job& job, const Source& source, Feed& feed, ResultArrays results)
        : job_(job), source_(source), feed_(feed), results_(results) {}

    // Returns the number of useful steps taken.
    std::uint64_t run() {
        for (int place = 0; place < width; ++place) refill(place);
        while (live_ != 0) {
            const std::uint64_t alerted = step_until_needed();
            std::uint64_t waiting = alerted;
            const bool pause_due = clock_ == earliest_pause_;
            if (pause_due) {
                for (int place = 0; place < width; ++place)
                    waiting |= std::uint64_t{pause_at_[place] == clock_} << place;
            }
            for (waiting &= live_; waiting != 0; waiting &= waiting - 1) {
                const int place = std::countr_zero(waiting);
                review(place, (alerted >> place & 1) != 0);
            }
            if (pause_due && !plan_next_pause()) break;
        }
        feed_.report(finished_ - reported_);
        return steps_;
    }

  private:
    using Real = Kernel::Real;
    using Measure = Kernel::template On<Real>;
    using WideMeasure = Kernel::template On<Wide>;
    using WideState = WideMeasure::State;

    static constexpr int width = lanes_in<Wide, Real>;
    static constexpr std::uint64_t report_every = 1 << 15;  // steps: a few milliseconds
    static constexpr std::uint64_t never = ~std::uint64_t{0};
    static_assert(width <= 64, "lanes are tracked in one word");

    // The hot loop. Returns the lanes that raised an alert in its last step.
    [[gnu::noinline]] std::uint64_t step_until_needed() {
        WideState state = state_;
        std::uint64_t alerted = 0;
        std::uint64_t left = earliest_pause_ - clock_;
        while (left != 0 && alerted == 0) {
            WideState next = measure_.step(state);
            if constexpr (Measure::hooks.events) {
                alerted = raised_lanes(measure_.alert(state, next)) & live_;
                if (alerted != 0) before_ = state;
            }
            state = next;
            --left;
        }
        state_ = state;
        clock_ = earliest_pause_ - left;
        return alerted;
    }

    void review(int place, bool alerted) {
        Lane<Measure>& lane = lanes_[place];
        typename Measure::State before{};
        if (alerted) gather<Real>(before_, place, before);
        gather<Real>(state_, place, lane.state);
        lane.step = steps_of(place);
        if (const auto outcome = lane.review(before, alerted, job_)) {
            steps_ += lane.step - source_.prefix.steps;
            finish(indices_[place], *outcome);
            refill(place);
        } else {
            resume(place);
        }
    }

    [[gnu::noinline]] void refill(int place) {
        while (const std::optional<std::uint32_t> index = next_index()) {
            if (const auto outcome = lanes_[place].start(sample(source_, *index), source_.prefix, job_)) {
                finish(*index, *outcome);
                continue;
            }
            indices_[place] = *index;
            live_ |= std::uint64_t{1} << place;
            resume(place);
            return;
        }
        // An idle lane steps on, unwatched. From zeros it turns to NaN, which costs nothing, unlike subnormals.
        live_ &= ~(std::uint64_t{1} << place);
        pause_at_[place] = never;
        scatter<Real>(measure_, place, Measure{});
        scatter<Real>(state_, place, typename Measure::State{});
    }

    [[gnu::noinline]] void resume(int place) {
        const Lane<Measure>& lane = lanes_[place];
        scatter<Real>(measure_, place, lane.measure);
        scatter<Real>(state_, place, lane.state);
        pause_at_[place] = clock_ + (lane.next_pause - lane.step);
        if (pause_at_[place] < earliest_pause_) earliest_pause_ = pause_at_[place];
    }

    std::uint32_t steps_of(int place) const {
        return lanes_[place].next_pause - static_cast<std::uint32_t>(pause_at_[place] - clock_);
    }

    std::optional<std::uint32_t> next_index() {
        if (chunk_.begin == chunk_.end) chunk_ = feed_.claim();
        if (chunk_.begin == chunk_.end) return std::nullopt;
        return chunk_.begin++;
    }

    void finish(std::uint32_t index, const Measure::Result& outcome) {
        store_outcome<Real>(results_, index, outcome);
        ++finished_;
    }

    // Returns false when the batch has been abandoned.
    bool plan_next_pause() {
        if (clock_ == report_at_) {
            double done = finished_;
            const std::uint32_t first = source_.prefix.steps;
            for (int place = 0; place < width; ++place) {
                if (pause_at_[place] != never)
                    done += static_cast<double>(steps_of(place) - first) / (lanes_[place].schedule.steps - first);
            }
            if (!feed_.report(done - reported_)) return false;
            reported_ = done;
            report_at_ += report_every;
        }
        std::uint64_t earliest = report_at_;
        for (const std::uint64_t pause : pause_at_) earliest = pause < earliest ? pause : earliest;
        earliest_pause_ = earliest;
        return true;
    }

    WideMeasure measure_{};
    WideState state_{};
    WideState before_{};  // the state one step earlier, after an alert

    const Job job_;
    const Source source_;
    Feed& feed_;
    ResultArrays results_;
    Feed::Chunk chunk_;

    std::array<Lane<Measure>, width> lanes_{};
    std::array<std::uint32_t, width> indices_{};
    std::uint64_t live_ = 0;  // one bit a lane

    // The clock counts the steps of the pack.
    std::uint64_t clock_ = 0;
    std::array<std::uint64_t, width> pause_at_{};
    std::uint64_t report_at_ = report_every;
    std::uint64_t earliest_pause_ = report_every;  // may be early, once its lane has finished

    std::uint64_t steps_ = 0;
    double finished_ = 0;  // samples
    double reported_ = 0;
};

}  // namespace pendula::inline PENDULA_TARGET
