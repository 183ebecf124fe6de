// The lanes that one thread steps together, under a typed system's generated code. worker.hpp says what a pack
// provides.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "kernels/typed/generated.hpp"
#include "kernels/typed/kernel.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Measure>
class GeneratedPack {
  public:
    using Real = Measure::Real;
    using Result = Measure::Result;
    static constexpr int most_lanes = 64;

    GeneratedPack(const Job& job, const Source& source, InstructionSet set)
        : job_(job),
          source_(source),
          kernel_(job.typed->kernel_for(job)),
          shape_(kernel_->shape),
          width_(std::max<int>(Routine<Real>::lanes_per_vector(set) * vectors, lanes_in_line)),
          seed_(kernel_->seed, set, seed_lanes),
          step_(kernel_->step, set, width_),
          watch_(kernel_->watch, set, width_),
          seeded_(shape_.state_rows() + shape_.fixed_rows, seed_lanes),
          rows_(2 * shape_.state_rows() + shape_.fixed_rows, width_),
          now_(rows_.row(0)),
          before_(rows_.row(shape_.state_rows())),
          fixed_(rows_.row(2 * shape_.state_rows())) {
        for (int row = 0; const double input : seed_inputs_of(job, source.base))
            std::fill_n(inputs_.row(row++), seed_lanes, input);
    }
    GeneratedPack(const GeneratedPack&) = delete;

    int width() const { return width_; }
    int channels() const { return shape_.channels(); }

    std::optional<Result> start(int place, std::uint32_t index) {
        if (index < first_seeded_ || index >= end_seeded_) seed_from(index);
        const std::uint32_t lane = index - first_seeded_;
        const int state_rows = shape_.state_rows();
        for (int row = 0; row < state_rows; ++row) now_[row * width_ + place] = Real(seeded_.row(row)[lane]);
        for (int row = 0; row < shape_.fixed_rows; ++row)
            fixed_[row * width_ + place] = Real(seeded_.row(state_rows + row)[lane]);
        return start_seeded(bound(place), inputs_.row(slot::across)[lane], inputs_.row(slot::up)[lane], source_.prefix,
                            job_);
    }

    // The hot loop. Two blocks take turns, so the state of a step before is always at hand.
    std::uint64_t step(std::uint64_t& steps_left, std::uint64_t live) {
        std::uint64_t alerted = 0;
        for (; steps_left != 0 && alerted == 0; --steps_left) {
            std::swap(now_, before_);
            step_(before_, fixed_, now_, std::bit_width(live));
            if constexpr (Measure::hooks.events) alerted = alerts();
        }
        if (alerted != 0) take_readings(before_);
        if (Measure::hooks.events ? alerted != 0 : shape_.readings > 0) take_readings(now_);
        return alerted;
    }

    std::optional<Result> review(int place, bool alerted) {
        return bound(place).review({column(before_, place)}, alerted, job_);
    }

    void resume(int /*place*/) {}  // a lane works on the rows themselves

    void make_idle(int place) {
        for (int row = 0; row < 2 * shape_.state_rows() + shape_.fixed_rows; ++row) rows_.row(row)[place] = 0;
    }

    std::array<Lane<Measure>, most_lanes> lanes{};

  private:
    static constexpr int seed_lanes = 8, lanes_in_line = 64 / sizeof(Real);
    static constexpr int vectors = 4;  // enough for a core to overlap, and to share the cost of looking for alerts

    Rows<Real> column(Real* block, int place) const {
        return {block + place, static_cast<std::size_t>(width_), &shape_};
    }

    Lane<Measure>& bound(int place) {
        bind(lanes[place], column(now_, place), column(fixed_, place));
        return lanes[place];
    }

    // Samples mostly come in order, so the next few are seeded too.
    void seed_from(std::uint32_t first) {
        first_seeded_ = first;
        end_seeded_ = std::min<std::uint64_t>(std::uint64_t{first} + seed_lanes, source_.size());
        std::uint32_t col = first % source_.width, row = first / source_.width;
        for (std::uint32_t lane = 0; lane < end_seeded_ - first; ++lane) {
            for (const Column& each : std::span(source_.columns).first(source_.column_count))
                inputs_.row(each.slot)[lane] = each.at(col, row);
            if (++col < source_.width) continue;
            col = 0;
            ++row;
        }
        seed_(inputs_.row(0), inputs_.row(0), seeded_.row(0));
    }

    void take_readings(Real* block) { watch_(block, fixed_, block + shape_.first_reading() * width_); }

    std::uint64_t alerts() const {
        // One pass over whole cache lines finds that there is none, as at most steps.
        using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
        const Real* flags = now_ + shape_.alert_row() * width_;
        Bits any = 0;
        for (const Real* line = flags; line != flags + width_; line += lanes_in_line) {
            for (int i = 0; i < lanes_in_line; ++i) any |= std::bit_cast<Bits>(line[i]);
        }
        if (any >= 0) return 0;

        std::uint64_t alerted = 0;
        for (int place = 0; place < width_; ++place) alerted |= raised_lanes(negative(flags[place])) << place;
        return alerted;
    }

    const Job job_;
    const Source& source_;
    std::shared_ptr<const TypedKernel> kernel_;
    Shape shape_;
    int width_;
    Routine<double> seed_;
    Routine<Real> step_, watch_;

    Block<double> inputs_{seed_inputs, seed_lanes}, seeded_;
    std::uint32_t first_seeded_ = 0, end_seeded_ = 0;  // samples

    Block<Real> rows_;
    Real *now_, *before_, *fixed_;
};

}  // namespace pendula::inline PENDULA_TARGET
