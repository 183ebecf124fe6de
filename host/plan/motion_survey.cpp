#include "host/plan/motion_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "host/base/text.hpp"
#include "host/system/proofs.hpp"
#include "kernels/cpu/target.hpp"
#include "kernels/typed/generated.hpp"
#include "kernels/typed/kernel.hpp"

namespace pendula {
namespace {

// At least: always, and where a pulse could hide between them.
constexpr int fewest_steps = 256, close_steps = 4096;

Job surveying_job(Job job) {
    const MeasureEntry& measure = measures().at(job.measure);
    if (!measure.hooks.tangent && measure.name != "event")
        job = {.measure = find_named(measures(), "state")->index, .schedule = job.schedule, .typed = job.typed};
    job.precision = Precision::f64;
    job.schedule = with_step(job.schedule, job.schedule.t_max);
    return job;
}

// Each start has a lane with its own step, whose error is the gap between one step and two halves.
class Surveyor {
  public:
    Surveyor(const Job& job, std::span<const Setup> starts)
        : t_max_(job.schedule.t_max),
          has_jumps_(has_jumps(job)),
          looks_closely_(may_hide_a_pulse(job.typed->slopes)),
          kernel_(job.typed->kernel_for(job)),
          shape_(kernel_->shape),
          step_(kernel_->step, cpu_targets().front().set, surveyed_starts),
          watch_(kernel_->watch, cpu_targets().front().set, surveyed_starts),
          now_(shape_.state_rows() + shape_.fixed_rows, surveyed_starts),
          whole_(now_),
          half_(now_),
          halves_(now_),
          is_rate_(shape_.values) {
        for (const int slope : job.typed->slopes.outputs) {
            const GraphNode& node = job.typed->slopes.nodes[slope];
            if (node.op == Op::input && node.level == Level::state && node.index != time_input)
                is_rate_[shape_.row_of(static_cast<int>(node.index))] = true;
        }

        Interpreter<double> seed(kernel_->seed);
        std::vector<double> rows(kernel_->seed.outputs.size());
        for (const Setup& start : starts) {
            seed(seed_inputs_of(job, start).data(), nullptr, rows.data());
            for (std::size_t row = 0; row < rows.size(); ++row) now_.row(row)[tracks_.size()] = rows[row];
            Track& track =
                tracks_.emplace_back(Track{.dt = longest_step() / 4, .peaks = std::vector<double>(shape_.values)});
            if (rows[shape_.state_rows() + fate_row] == std::to_underlying(Status::cannot_exist))
                track.ending = Ending::cannot_exist;
        }
    }

    std::vector<SurveyedMotion> run(int most_steps) {
        while (most_steps-- > 0 && advance()) {
        }
        return motions();
    }

    // Of the motions that go on, and stay within bounds.
    void take_peaks_from(const Surveyor& other) {
        for (const auto& [own, known] : std::views::zip(tracks_, other.tracks_)) {
            if (known.ending == Ending::goes_on && !known.is_soaring()) own.peaks = known.peaks;
        }
    }

  private:
    // False when all have ended.
    bool advance() {
        double* const fixed = now_.row(shape_.state_rows());
        const auto set_units = [&](double share) {
            for (std::size_t lane = 0; lane < tracks_.size(); ++lane)
                fixed[unit_row * surveyed_starts + lane] = share * tracks_[lane].dt;
        };
        set_units(0.5);
        step_(now_.row(0), fixed, whole_.row(0));
        set_units(0.25);
        step_(now_.row(0), fixed, half_.row(0));
        step_(half_.row(0), fixed, halves_.row(0));
        if (shape_.is_one_way) {
            for (Block<double>* block : {&now_, &half_, &halves_})
                watch_(block->row(0), fixed, block->row(shape_.first_reading()));
        }

        bool goes_on = false;
        for (int lane = 0; lane < std::ssize(tracks_); ++lane) {
            if (tracks_[lane].ending) continue;
            judge(tracks_[lane], lane);
            goes_on = true;
        }
        return goes_on;
    }

    std::vector<SurveyedMotion> motions() const {
        std::vector<SurveyedMotion> motions;
        for (const Track& track : tracks_) {
            // The mean step over time hardly feels a kink, or the last moments of an escape.
            SurveyedMotion& motion = motions.emplace_back(SurveyedMotion{
                {track.time > 0 ? track.weighted / track.time / 2 : t_max_}, track.ending.value_or(Ending::goes_on)});
            if (looks_closely_ && !has_jumps_ && motion.ending == Ending::goes_on)
                motion.step = std::min(motion.step, track.sustained);
            if (motion.ending == Ending::goes_on) motion.briefest_step = 2 * track.sustained;
            motion.is_soaring = track.is_soaring();
            for (int i = 0; i < shape_.variables; ++i)
                motion.sizes.at(i) = shape_.turns(i) ? 1 : track.peaks[shape_.row_of(i)];
        }
        return motions;
    }

    struct Track {
        double dt, time = 0;
        // Of the steps that the error allows: their sum over time, and the shortest that holds for three in a row.
        double weighted = 0, sustained = infinity;
        std::array<double, 3> latest{infinity, infinity, infinity};
        bool has_had_event = false;
        std::vector<double> peaks;       // of each value
        double largest = 0;              // of those
        double reach = 0, earlier = 0;   // likewise, without the rates: now, and while the steps were still long
        std::vector<double> doubled_at;  // the times at which the reach has passed a power of two
        std::optional<Ending> ending;

        bool is_soaring() const {
            return std::ranges::count_if(doubled_at, [&](double when) { return 2 * when > time; }) > 3;
        }
    };

    double longest_step() const { return t_max_ / (looks_closely_ ? close_steps : fewest_steps); }

    // As a share of the tolerance.
    double error_of(const Track& track, int lane, double& tangent_size) const {
        double largest = track.largest, error = 0;
        for (int row = 0; row < shape_.numbers(); ++row) {
            double& size = row < shape_.values ? largest : tangent_size;
            size = std::max(size, std::fabs(halves_.row(row)[lane]));
        }
        for (int row = 0; row < shape_.numbers(); ++row) {
            const double value = halves_.row(row)[lane], gap = std::fabs(whole_.row(row)[lane] - value);
            if (!std::isfinite(gap)) return infinity;
            if (gap > 0)
                error = std::max(
                    error, gap / (row < shape_.values ? std::max({track.peaks[row], std::fabs(value), 1e-6 * largest})
                                                      : tangent_size));
        }
        return error / (has_jumps_ ? 3e-4 : 1e-5);  // a jump costs RK4 its order
    }

    // An event's formula, as an arm whose sine is its negative, with the change over a quarter of the step.
    Arm<double> trigger_in(Block<double>& block, int lane, int event) const {
        return Rows<double>{block.row(0) + lane, surveyed_starts, &shape_}.trigger(event);
    }

    int event_count() const { return shape_.is_one_way ? shape_.readings / 3 : 0; }

    // An event is located on a cubic, which must follow its formula even where the motion is dull.
    double error_of_events(int lane) {
        double error = 0;
        for (int event = 0; event < event_count(); ++event) {
            const Arm<double> first = trigger_in(now_, lane, event), last = trigger_in(halves_, lane, event);
            const double cubic = (sine(first.direction) + sine(last.direction) + last.rate - first.rate) / 2;
            const double middle = sine(trigger_in(half_, lane, event).direction);
            const double size = std::fabs(middle) + 2 * (std::fabs(first.rate) + std::fabs(last.rate));
            error = std::fmax(error, std::fabs(cubic - middle) / (1e-3 * size));
        }
        return error;
    }

    bool has_event(int lane) {
        return std::ranges::any_of(std::views::iota(0, event_count()), [&](int event) {
            return sine(trigger_in(now_, lane, event).direction) > 0 &&
                   sine(trigger_in(halves_, lane, event).direction) <= 0;
        });
    }

    void judge(Track& track, int lane) {
        double tangent_size = 0;
        double error = error_of(track, lane, tangent_size);
        if (track.dt > t_max_ / close_steps) error = std::max(error, error_of_events(lane));

        constexpr double most_factor = 30;  // a step that errs less tells nothing, as on the way up to a jump
        // The error goes as dt⁵; a fourth root is near enough, and exact on every machine.
        const double factor = 0.85 / std::sqrt(std::sqrt(error));
        const double allowed = std::min(t_max_ / 16, track.dt * std::max(1.0, std::min(factor, most_factor)));
        if (error <= 1 || (track.time == 0 && track.dt < 1e-30 * t_max_ && std::isfinite(error))) {
            for (int row = 0; row < shape_.values; ++row) {
                track.peaks[row] =
                    std::max({track.peaks[row], std::fabs(now_.row(row)[lane]), std::fabs(halves_.row(row)[lane])});
                track.largest = std::max(track.largest, track.peaks[row]);
                if (is_rate_[row]) continue;
                const double size = std::fabs(halves_.row(row)[lane]);
                if (std::ilogb(size) > std::ilogb(track.reach)) track.doubled_at.push_back(track.time);
                track.reach = std::max(track.reach, size);
            }
            for (int row = 0; row < shape_.numbers(); ++row)
                now_.row(row)[lane] = halves_.row(row)[lane] / (row < shape_.values ? 1 : tangent_size);
            track.time += track.dt;
            track.weighted += allowed * track.dt;
            track.latest = {factor < most_factor ? allowed : infinity, track.latest[0], track.latest[1]};
            // The first errors count against sizes of next to nothing.
            if (track.time > 2 * t_max_ / close_steps && !track.has_had_event)
                track.sustained = std::min(track.sustained, std::ranges::max(track.latest));
            track.has_had_event = track.has_had_event || has_event(lane);
            if (track.dt > 1e-5 * track.time) track.earlier = track.reach;
        }

        track.dt = std::min(longest_step(), track.dt * std::clamp(factor, 0.1, 3.0));
        const bool has_collapsed = track.dt < 1e-13 * track.time || track.dt < 1e-40 * t_max_;
        if (track.time >= t_max_) track.ending = Ending::goes_on;
        if (has_collapsed) track.ending = track.reach > 30 * track.earlier ? Ending::escapes : Ending::stops;
        if (track.largest > 1e140) track.ending = Ending::escapes;
    }

    double t_max_;
    bool has_jumps_, looks_closely_;
    std::shared_ptr<const TypedKernel> kernel_;
    Shape shape_;
    Routine<double> step_, watch_;
    Block<double> now_, whole_, half_, halves_;
    std::vector<bool> is_rate_;  // by row. A rate alone grows without bound in a collision, which is no escape.
    std::vector<Track> tracks_;
};

}  // namespace

bool has_jumps(const Job& job) {
    const Tape& slopes = job.typed->slopes;
    return may_jump(slopes) || (measures().at(job.measure).hooks.tangent && slopes.uses({Op::magnitude, Op::larger}));
}

std::vector<SurveyedMotion> survey_motions(const Job& job, std::span<const Setup> starts, int most_steps) {
    starts = starts.first(std::min<std::size_t>(starts.size(), surveyed_starts));
    Surveyor first(surveying_job(job), starts);
    if (!may_hide_a_pulse(job.typed->slopes)) return first.run(most_steps);

    // Errors count against the sizes so far. Before a pulse those may be nothing, so a first pass finds them.
    first.run(most_steps + close_steps);
    Surveyor second(surveying_job(job), starts);
    second.take_peaks_from(first);
    return second.run(most_steps + close_steps);
}

MotionScales typical_scales(const Job& job, std::span<const Setup> starts) {
    std::vector<SurveyedMotion> motions = survey_motions(job, starts);
    std::ranges::sort(motions, {}, &MotionScales::step);
    MotionScales scales{motions.at(motions.size() / 10).step};
    std::ranges::sort(motions, {}, &SurveyedMotion::briefest_step);
    scales.step = std::min(scales.step, motions.at(motions.size() / 2).briefest_step);

    // What escapes or soars has no size but that of its start.
    for (std::size_t i = 0; i < scales.sizes.size(); ++i) {
        std::vector<double> sizes;
        for (const SurveyedMotion& each : motions) {
            if (each.ending == Ending::goes_on && !each.is_soaring) sizes.push_back(each.sizes[i]);
        }
        std::ranges::sort(sizes);
        for (const Setup& start : starts) scales.sizes[i] = std::max(scales.sizes[i], std::fabs(start[i]));
        if (!sizes.empty()) scales.sizes[i] = std::max(sizes[sizes.size() / 2], scales.sizes[i] / 2);
        if (scales.sizes[i] == 0) scales.sizes[i] = 1;
    }
    return scales;
}

}  // namespace pendula
