#include "host/tune/pilot/pilot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/number.hpp"
#include "host/base/text.hpp"
#include "host/plan/motion_survey.hpp"
#include "host/tune/pilot/brief_features.hpp"
#include "host/tune/pilot/drift.hpp"
#include "host/tune/pilot/losses.hpp"
#include "host/tune/pilot/reference.hpp"

namespace pendula {
namespace {

constexpr double promised_share = 0.98;

// Shares of the steady values that a trial may get wrong, and nearly wrong. The margin under the promise is for the
// luck of the sample, and of a small map. More are nearly wrong, so their count is the surer guide; but half of the
// events that are nearly wrong are wrong outright.
constexpr double most_wrong = 0.0075, most_nearly_wrong = 0.03, most_nearly_wrong_events = 0.015;

// With a smaller share of steady averages or states, a shorter run is tried too.
constexpr double least_steady = 0.15;

// With fewer starts it does not run; and it cannot vouch for a longer step than the first guess.
constexpr int fewest_starts = 32, fewest_to_coarsen = 256;

// Under a sanitizer a step takes twenty times as long. A small pilot, for large runs alone, goes through the same code.
#ifdef PENDULA_SANITIZE
constexpr double always_affordable = 0;
constexpr int most_starts = fewest_starts;
#else
constexpr double always_affordable = 1e8;  // steps: a few tenths of a second
constexpr int most_starts = most_sample_starts;
#endif

// The dearest numerics that it tries, against the cheapest that hold the energy, or against the first guess.
constexpr double most_over_cheapest = 32, most_over_guess = 4;

// A typed system's guess is rougher, so it may go eight times as far, while that takes no more steps than this.
constexpr double fair_typed_steps = 2e6;

// Of the step after a failure. With a smaller one, the next trial would pass only by luck.
constexpr double least_change = 1.4;

// Steps are 0.005 × 2^(k/4) s, to three digits, so that a summary shows them whole.
double step_of_rung(int rung) {
    constexpr std::array quarters{0.005, 0.005946, 0.007071, 0.008409};
    return rounded(std::ldexp(quarters.at(rung & 3), rung >> 2), 3);
}

// All that the course allows, cheapest first.
std::vector<Attempt> ladder_of(const Course& course) {
    const Settings& settings = course.settings;
    const double coarsest =
        course.may_lengthen ? std::min(coarsest_step(course.requirements), settings.t_max) : course.job.schedule.dt;
    std::vector<double> steps;
    const double finest = std::max(coarsest / 65536, 8 * settings.t_max / most_steps);  // leaves room for a reference
    for (int rung = 4 * std::ilogb(coarsest / 0.005) + 4; !settings.dt && step_of_rung(rung) >= finest; --rung) {
        if (step_of_rung(rung) <= 1.001 * coarsest) steps.push_back(step_of_rung(rung));
    }
    if (steps.empty()) steps = {course.job.schedule.dt};

    std::vector<Attempt> ladder;
    for (const double dt : steps) {
        const bool may_be_f32 =
            settings.precision ? settings.precision == Precision::f32 : f32_tells_starts_apart(course.requirements, dt);
        if (may_be_f32) ladder.push_back({dt, Precision::f32});
        if (settings.precision != Precision::f32) ladder.push_back({dt, Precision::f64});
    }
    std::ranges::stable_sort(ladder, {}, &Attempt::cost);
    return ladder;
}

// How many starts a pilot can afford for a run of so many: fewer than the most when a few pendulums run very long.
int affordable_starts(const Job& first_guess, double samples) {
    constexpr double runs_a_start = 5;  // of the first guess's cost, for the reference, its shifts and a trial
    const double affordable = std::max(always_affordable / first_guess.schedule.steps, samples / 10) / runs_a_start;
    return static_cast<int>(std::min<double>(affordable, most_starts));
}

class Pilot {
  public:
    // `samples` is the size of the run itself.
    Pilot(const Course& course, Sample sample, const Sampler& sampler, double samples, const Control& control)
        : course_(course), sample_(std::move(sample)), sampler_(sampler), samples_(samples), control_(control) {}

    Verdict decide() {
        const std::vector<Attempt> ladder = ladder_of(course_);
        DriftTrial drift(course_, sample_, control_);
        const Attempt guess{course_.job.schedule.dt, course_.job.precision};
        const double most_for_guess = most_over_guess * guess.cost();
        const auto stretched = [&](const Attempt& each) {
            return Attempt{.dt = each.dt, .precision = each.precision, .stretch = course_.job.stretch.most};
        };
        auto next = std::ranges::find_if(ladder, [&](const Attempt& each) {
            return each.cost() <= most_for_guess && drift.passes(stretched(each), control_);
        });
        const bool holds_energy = next != ladder.end();
        Attempt attempt = holds_energy ? stretched(*next) : guess;
        const bool is_typed = course_.settings.model->is_typed();
        if (is_typed && !holds_energy) {
            // Its guess is a rough one, so the trials go on from there.
            next = ladder.begin();
            drift.give_up();
        }
        if (course_.settings.measure->kind == ValueKind::step_error)
            return verdict(attempt, std::nullopt, holds_energy);

        const double most_over = is_typed ? std::clamp(fair_typed_steps / course_.settings.t_max / attempt.cost(), 4.0,
                                                       8 * most_over_cheapest)
                                          : most_over_cheapest;
        double most_cost = std::max(most_over * attempt.cost(), most_for_guess);
        finest_step_ = std::max(1 / most_cost, course_.settings.t_max / most_steps);
        set_reference(
            {attempt.dt / 2, Precision::f64, course_.prefixes != nullptr ? std::min(1, course_.prefixes->most()) : 0});
        if (const double step = is_typed ? step_for_steadiness() : infinity;
            2 * step < reference().dt && !course_.settings.dt) {
            set_reference({step, Precision::f64, reference().prefix_level});
            most_cost = std::max(most_cost, 2 * reference().cost());
            finest_step_ = std::min(finest_step_, step / 2);
            next =
                std::find_if(next, ladder.end() - 1, [&](const Attempt& each) { return each.dt <= 4 * features.step; });
            attempt = *next;
        }
        std::array longest_step{infinity, attempt.dt};  // s, that is still worth a trial in f32 and in f64
        while (!keeps_promise(attempt)) {
            if (improve_reference() || improve_prefix(attempt)) continue;
            if (attempt.stretch > 1) {
                attempt.stretch = attempt.stretch > least_change ? least_change : 1;
                continue;
            }

            // f32 is no better than f64.
            longest_step[0] = std::min(longest_step[0], attempt.dt / least_change);
            if (attempt.precision == Precision::f64) longest_step[1] = attempt.dt / least_change;
            next = std::find_if(next, ladder.end(), [&](const Attempt& each) {
                return each.dt <= longest_step.at(std::to_underlying(each.precision)) && drift.passes(each, control_);
            });
            if (next == ladder.end() || next->cost() > most_cost) {
                values_ = course_.run(sample_.starts, attempt, course_.settings.t_max, control_);
                break;
            }
            attempt = {next->dt, next->precision, attempt.prefix_level};
            control_.report(attempt.cost() / most_cost);
        }
        return verdict(attempt, report_of(attempt), holds_energy);
    }

    BriefFeatures features;  // of a typed system, once it has decided

  private:
    struct Stage {
        Reference reference;
        std::optional<int> wrong_at_best;  // once a trial has failed
    };

    Verdict verdict(const Attempt& attempt, const std::optional<PilotReport>& report, bool holds_energy) const {
        return {course_.job_for(attempt, course_.settings.t_max), attempt.prefix_level, report, holds_energy};
    }

    // Where too few averages or states are steady to tell, those of shorter runs tell instead.
    void set_reference(const Attempt& numerics) {
        const double t_max = course_.settings.t_max;
        const double start = course_.prefix_seconds({numerics.dt, numerics.precision}, control_);
        const bool has_events = course_.settings.measure->kind == ValueKind::event_time;
        stages_.clear();
        if (course_.settings.model->is_typed()) thin_sample_for(numerics);
        for (double length = t_max - start;; length /= 2) {
            stages_.push_back(
                {Reference(course_, sample_, numerics, stages_.empty() ? t_max : start + length, control_)});
            if (has_events || stages_.back().reference.steady_share() >= least_steady || length < 128 * numerics.dt)
                return;
        }
    }

    // A typed system's step may end far under the guess for which the sample was chosen.
    void thin_sample_for(const Attempt& numerics) {
        const Job job = course_.job_for({4 * numerics.dt, numerics.precision}, course_.settings.t_max);
        const int count = std::max(affordable_starts(job, samples_), 2 * fewest_starts);
        if (2 * count < std::ssize(sample_.starts)) sample_ = sampler_(count);
    }

    // The step, in s, at which a typed system's starts seem unsteady only when they are. Each jump adds an error that
    // depends on where in a step it falls, and such noise looks like chaos until the step is very short.
    double step_for_steadiness() {
        const Reference& first = stages_.front().reference;
        features = find_brief_features(course_, first);
        const bool may_be_noise = has_jumps(course_.job) && first.steady_share() < promised_share;
        return std::min(features.step, may_be_noise ? first.t_max() / (2 * most_steps_for_a_few) : infinity);
    }

    // A trial that agrees with half its step, where RK4 errs a sixteenth as much, vouches for both. When they differ,
    // either may be at fault, so the reference's step is halved until that changes nothing. Returns false if that
    // has been done already.
    bool improve_reference() {
        if (std::exchange(has_converged_, true)) return false;
        for (Attempt coarser = reference(); coarser.dt > finest_step_; coarser = reference()) {
            set_reference({coarser.dt / 2, Precision::f64, coarser.prefix_level});
            if (keeps_promise(coarser)) break;
        }
        return true;
    }

    // A prefix that fails even under the reference's steps gives way to the reference's own, which is then tried
    // against a better one still. False if it is not at fault.
    bool improve_prefix(Attempt& attempt) {
        if (attempt.prefix_level == reference().prefix_level || std::exchange(has_checked_prefix_, true)) return false;
        if (keeps_promise({reference().dt, Precision::f64, attempt.prefix_level})) return false;
        attempt.prefix_level = reference().prefix_level;
        if (attempt.prefix_level < course_.prefixes->most()) {
            set_reference({reference().dt, Precision::f64, attempt.prefix_level + 1});
            has_converged_ = has_checked_prefix_ = false;
        }
        return true;
    }

    const Attempt& reference() const { return stages_.front().reference.numerics(); }

    bool keeps_promise(const Attempt& attempt) {
        return std::ranges::all_of(stages_, [&](Stage& stage) {
            Results trial = course_.run(sample_.starts, attempt, stage.reference.t_max(), control_);
            const Score score = stage.reference.score(trial);
            if (&stage == &stages_.front()) values_ = std::move(trial);
            return is_good(score, stage);
        });
    }

    // Values that no numerics could get right are not held against a trial, give or take their own scatter.
    bool is_good(const Score& score, Stage& stage) const {
        if (score.has_failures || score.is_biased) return false;
        if (&stage != &stages_.front()) return score.wrong <= score.steady * (1 - promised_share);
        const bool has_events = course_.settings.measure->kind == ValueKind::event_time;
        const double nearly = has_events ? most_nearly_wrong_events : most_nearly_wrong;
        const auto is_within = [&](double spare) {
            return score.wrong <= score.steady * most_wrong + spare &&
                   score.nearly_wrong <= std::ceil(score.steady * nearly) + spare;
        };
        if (is_within(0)) return true;
        if (!stage.wrong_at_best) stage.wrong_at_best = stage.reference.wrong_at_best(control_);
        return is_within(*stage.wrong_at_best + 1.5 * std::sqrt(*stage.wrong_at_best));
    }

    PilotReport report_of(const Attempt& attempt) const {
        const Reference& reference = stages_.front().reference;
        const Score score = reference.score(values_);
        return {.starts = static_cast<int>(values_.count()),
                .steady = rounded(reference.steady_share(), 3),
                .right = rounded(1 - 1.0 * score.wrong / std::max(score.steady, 1), 3),
                .horizon = horizon_of(attempt)};
    }

    double horizon_of(const Attempt& attempt) const {
        const Reference& reference = stages_.front().reference;
        const Agreement agreement(course_.settings, course_.setup);
        const double t_max = course_.settings.t_max;
        double horizon = t_max;
        if (course_.settings.measure->kind == ValueKind::event_time) {
            horizon = agreement.horizon_of_events(values_, reference.values(), t_max);
        } else if (agreement.share(values_, reference.values()) < trusted_share) {
            std::vector<Setup> few;
            for (std::size_t i = 0; i < sample_.starts.size(); i += 1 + sample_.starts.size() / 100)
                few.push_back(sample_.starts[i]);
            horizon = horizon_of_runs(course_.prefix_seconds(attempt, control_), t_max, [&](double time) {
                return agreement.share(course_.run(few, attempt, time, control_),
                                       course_.run(few, reference.numerics(), time, control_));
            });
        }
        return horizon < t_max ? std::min(rounded(horizon, 3), t_max) : t_max;
    }

    const Course& course_;
    Sample sample_;
    const Sampler& sampler_;
    double samples_;
    const Control& control_;
    double finest_step_ = 0;                                   // s, of the reference
    bool has_converged_ = false, has_checked_prefix_ = false;  // for this level of prefix
    Results values_;                                           // of the latest trial, at t_max
    std::vector<Stage> stages_;                                // at t_max, and then any shorter
};

// It pays for events alone, where the weak starts take most of the time and the strong ones bound the step. After a
// prefix all pixels share their steps. And where a spin meets a varying weight, the share of the energy that a start
// has says nothing of its speed.
Stretch stretch_for(const Course& course, const Sample& sample) {
    const ModelEntry& model = *course.settings.model;
    const ModelScales& scales = course.requirements.scales;
    const auto has_same_range = [&](const Setup& each) {
        return model.scales(each).potential_range == scales.potential_range;
    };
    if (!model.stretches_steps || course.settings.measure->kind != ValueKind::event_time ||
        course.prefixes != nullptr || scales.potential_range == 0 ||
        (scales.energy > scales.potential_range && !std::ranges::all_of(sample.starts, has_same_range)))
        return {};

    // Rounded down to three bits, so that a small change of the window rarely changes the plan.
    const double energy = scales.energy / scales.potential_range, grain = std::ldexp(0.25, std::ilogb(energy));
    return {.most = 2, .full_energy = grain * std::floor(energy / grain)};
}

}  // namespace

bool needs_pilot(const Settings& settings, const Requirements& requirements) {
    if (!settings.dt || settings.model->is_typed()) return true;
    const double dt = std::min(*settings.dt, settings.t_max);
    return settings.model->has_step_rule && dt > 1.05 * first_guess(requirements).dt &&
           dt <= 1.05 * coarsest_step(requirements);
}

std::optional<Verdict> run_pilot(Course course, double samples, const Sampler& sampler,
                                 std::vector<std::string>& warnings, const Control& control) {
    const bool is_typed = course.settings.model->is_typed();
    const int starts =
        std::max(affordable_starts(course.job, samples), is_typed && !course.settings.dt ? fewest_starts : 0);
    if (starts < fewest_starts) {
        if (course.settings.dt > 1.05 * first_guess(course.requirements).dt &&
            needs_pilot(course.settings, course.requirements))
            warnings.push_back(message("@dt {:g} is longer than auto would take, and the run too long to try it",
                                       *course.settings.dt));
        return std::nullopt;
    }
    const Sample sample = sampler(starts);
    if (std::ssize(sample.starts) < fewest_to_coarsen) course.may_lengthen = false;
    if (is_typed) explain_losses(course, sample, control);
    // Only a trial can tell whether a typed system fits f32.
    if (course.settings.dt && !is_typed) {
        course.settings.precision = course.job.precision;
    } else if (course.may_lengthen && !is_typed) {
        course.job.stretch = stretch_for(course, sample);
        course.job.settings.restores_energy =
            course.settings.measure->has_barrier && course.settings.model->keeps_energy && !course.job.damped;
    }
    Pilot pilot(course, sample, sampler, samples, control);
    const Verdict verdict = pilot.decide();
    pilot.features.warn(course.settings, warnings);
    if (!verdict.holds_energy && (!is_typed || course.settings.measure->kind == ValueKind::step_error)) {
        warnings.push_back(message("with @dt {:g} and @precision {} the energy drifts too far by @t-max",
                                   verdict.job.schedule.dt, precision_name(verdict.job.precision)));
    }
    return verdict;
}

std::string summary_of(const PilotReport& report, double t_max) {
    const std::string right = report.steady > 0 ? fmt::format(", and {:g} % of those right", 100 * report.right) : "";
    return fmt::format("{:.0f} % of {} are steady{}; {}", 100 * report.steady, counted(report.starts, "start"), right,
                       horizon_text(report.horizon, t_max));
}

void warn_if_broken(const PilotReport& report, const Settings& settings, std::vector<std::string>& warnings) {
    if (report.right >= promised_share) return;
    const std::string seen = fmt::format("only {:g} % of the steady values are right, against a promise of {:g} %",
                                         100 * report.right, 100 * promised_share);
    if (settings.dt) {
        warnings.push_back(message("@dt {:g} is too coarse: {}; auto finds a step that keeps it", *settings.dt, seen));
    } else if (settings.precision == Precision::f32) {
        warnings.push_back(message("@precision f32 is too coarse: {}", seen));
    } else {
        const std::string remedy =
            report.horizon > 0 ? message("@t-max {:g}", report.horizon) : message("a shorter @t-max");
        warnings.push_back(
            fmt::format("{}, and no affordable step keeps it for so long a run; {} would", seen, remedy));
    }
}

}  // namespace pendula
