// One thread of the CPU engine: it steps a pack of lanes together, and refills a lane the moment it finishes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/cpu/feed.hpp"
#include "kernels/interface/source.hpp"
#include "kernels/measures/lane.hpp"

namespace pendula::inline PENDULA_TARGET {

// A `Pack` holds the lanes' numbers, and has:
//
//     lanes, width()            a `Lane` for each place, and the number of places
//     start(place, index)       as `Lane::start`, for that sample
//     step(steps_left, live)    counts steps down until some live lanes raise an alert, and returns those
//     review(place, alerted)    as `Lane::review`
//     resume(place)             takes up what either of those has done to the lane
//     make_idle(place)          lets it step on, unwatched
template <class Pack>
class Worker {
  public:
    template <class... More>
    Worker(const Job& job, const Source& source, Feed& feed, ResultArrays results, const More&... for_the_pack)
        : pack_(job, source, for_the_pack...), first_step_(source.prefix.steps), feed_(feed), results_(results) {}

    // Returns the number of useful steps taken.
    std::uint64_t run() {
        for (int place = 0; place < pack_.width(); ++place) refill(place);
        while (live_ != 0) {
            std::uint64_t steps_left = earliest_pause_ - clock_;
            const std::uint64_t alerted = pack_.step(steps_left, live_);
            clock_ = earliest_pause_ - steps_left;
            std::uint64_t waiting = alerted;
            const bool pause_due = clock_ == earliest_pause_;
            if (pause_due) {
                for (int place = 0; place < pack_.width(); ++place)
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
    static constexpr std::uint64_t report_every = 1 << 15;  // steps: a few milliseconds
    static constexpr std::uint64_t never = ~std::uint64_t{0};
    static_assert(Pack::most_lanes <= 64, "lanes are tracked in one word");

    void review(int place, bool alerted) {
        pack_.lanes[place].step = steps_of(place);
        if (const auto outcome = pack_.review(place, alerted)) {
            steps_ += pack_.lanes[place].step - first_step_;
            finish(indices_[place], *outcome);
            refill(place);
        } else {
            resume(place);
        }
    }

    [[gnu::noinline]] void refill(int place) {
        while (const std::optional<std::uint32_t> index = next_index()) {
            if (const auto outcome = pack_.start(place, *index)) {
                finish(*index, *outcome);
                continue;
            }
            indices_[place] = *index;
            live_ |= std::uint64_t{1} << place;
            resume(place);
            return;
        }
        live_ &= ~(std::uint64_t{1} << place);
        pause_at_[place] = never;
        pack_.make_idle(place);
    }

    void resume(int place) {
        pack_.resume(place);
        const auto& lane = pack_.lanes[place];
        pause_at_[place] = clock_ + (lane.next_pause - lane.step);
        if (pause_at_[place] < earliest_pause_) earliest_pause_ = pause_at_[place];
    }

    std::uint32_t steps_of(int place) const {
        return pack_.lanes[place].next_pause - static_cast<std::uint32_t>(pause_at_[place] - clock_);
    }

    std::optional<std::uint32_t> next_index() {
        if (chunk_.begin == chunk_.end) chunk_ = feed_.claim();
        if (chunk_.begin == chunk_.end) return std::nullopt;
        return chunk_.begin++;
    }

    void finish(std::uint32_t index, const Pack::Result& outcome) {
        store_outcome<typename Pack::Real>(results_, index, outcome, pack_.channels());
        ++finished_;
    }

    // Returns false when the batch has been abandoned.
    bool plan_next_pause() {
        if (clock_ == report_at_) {
            double done = finished_;
            for (int place = 0; place < pack_.width(); ++place) {
                if (pause_at_[place] != never)
                    done += static_cast<double>(steps_of(place) - first_step_) /
                            (pack_.lanes[place].schedule.steps - first_step_);
            }
            if (!feed_.report(done - reported_)) return false;
            reported_ = done;
            report_at_ += report_every;
        }
        std::uint64_t earliest = report_at_;
        for (int place = 0; place < pack_.width(); ++place)
            earliest = pause_at_[place] < earliest ? pause_at_[place] : earliest;
        earliest_pause_ = earliest;
        return true;
    }

    Pack pack_;
    std::uint32_t first_step_;  // after any prefix
    Feed& feed_;
    ResultArrays results_;
    Feed::Chunk chunk_;

    std::array<std::uint32_t, Pack::most_lanes> indices_{};
    std::uint64_t live_ = 0;  // one bit a lane

    // The clock counts the steps of the pack.
    std::uint64_t clock_ = 0;
    std::array<std::uint64_t, Pack::most_lanes> pause_at_{};
    std::uint64_t report_at_ = report_every;
    std::uint64_t earliest_pause_ = report_every;  // may be early, once its lane has finished

    std::uint64_t steps_ = 0;
    double finished_ = 0;  // samples
    double reported_ = 0;
};

}  // namespace pendula::inline PENDULA_TARGET
