#include "host/tune/pilot/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace pendula {
namespace {

// Whether the mean of paired differences is both larger than `least` and beyond chance: 3.5 of its standard errors.
bool has_mean_beyond(double least, std::size_t count, const auto& difference_at) {
    double sum = 0, squares = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double difference = difference_at(i);
        sum += difference;
        squares += square(difference);
    }
    const auto samples = static_cast<double>(count);
    return std::fabs(sum) > least * samples && square(sum) > square(3.5) * (squares - square(sum) / samples);
}

}  // namespace

// Most starts that are not steady show it under the first shift, and need not run under the others.
Reference::Reference(const Course& course, const Sample& sample, const Attempt& numerics, double t_max,
                     const Control& control)
    : course_(&course),
      sample_(&sample),
      numerics_(numerics),
      t_max_(t_max),
      agreement_(course.settings, course.setup),
      values_(course.run(sample.starts, numerics, t_max, control)),
      steady_(std::from_range, std::views::iota(0UZ, values_.count())) {
    for (const double sign : {1, -1}) {
        for (const Shift& shift : sample.shifts) {
            const Results shifted = run_shifted(shift, sign, control);
            std::vector<std::size_t> still_steady;
            for (const auto& [place, index] : std::views::enumerate(steady_)) {
                if (agreement_.holds(shifted.outcome(place), values_.outcome(index), 0.5))
                    still_steady.push_back(index);
            }
            steady_ = std::move(still_steady);
        }
    }
}

Results Reference::run_shifted(const Shift& shift, double times, const Control& control) const {
    const auto shifted = [&](std::size_t index) { return shift.applied(sample_->starts[index], times); };
    return course_->run(std::vector(std::from_range, steady_ | std::views::transform(shifted)), numerics_, t_max_,
                        control);
}

Score Reference::score(const Results& trial) const {
    Score score{.steady = static_cast<int>(steady_.size()),
                .has_failures = std::ranges::count(trial.statuses(), Status::failed) >
                                std::ranges::count(values_.statuses(), Status::failed)};
    for (const std::size_t index : steady_) {
        score.wrong += agreement_.holds(trial.outcome(index), values_.outcome(index)) ? 0 : 1;
        score.nearly_wrong += agreement_.holds(trial.outcome(index), values_.outcome(index), 0.25) ? 0 : 1;
    }
    score.is_biased = !score.has_failures && is_biased(trial);
    return score;
}

// For events: the share that outlasts t_max, and the mean time, which is the area under the survival curve.
bool Reference::is_biased(const Results& trial) const {
    const auto differs = [&](double least, const auto& statistic) {
        return has_mean_beyond(least, values_.count(),
                               [&](std::size_t i) { return statistic(trial.value(i)) - statistic(values_.value(i)); });
    };
    const ValueKind kind = course_->settings.measure->kind;
    if (kind == ValueKind::rate) return differs(agreement_.tolerance(0).absolute / 4, std::identity{});
    return kind == ValueKind::event_time &&
           (differs(0.005, [](double time) { return std::isinf(time) ? 1.0 : 0.0; }) ||
            differs(0.005 * t_max_, [&](double time) { return std::fmin(time, t_max_); }));
}

int Reference::wrong_at_best(const Control& control) const {
    if (sample_->shifts.empty()) return 0;
    const double least_error = course_->prefixes != nullptr ? 1e-3 : 1e-6;  // as a share of the promised shift
    const Results shifted = run_shifted(sample_->shifts.front(), least_error, control);
    int wrong = 0;
    for (const auto& [place, index] : std::views::enumerate(steady_))
        wrong += agreement_.holds(shifted.outcome(place), values_.outcome(index)) ? 0 : 1;
    return wrong;
}

std::array<std::vector<Setup>, 2> Reference::starts_by_steadiness() const {
    std::array<std::vector<Setup>, 2> starts;
    for (std::size_t i = 0; i < values_.count(); ++i)
        starts.at(std::ranges::binary_search(steady_, i) ? 1 : 0).push_back(sample_->starts[i]);
    return starts;
}

}  // namespace pendula
