#include "host/tune/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pendula {
namespace {

// The same window and numerics on a grid of at most `side` × `side`.
Plan coarsened(const Plan& plan, int side) {
    return plan.at_size({std::min(plan.window.x.pixels, side), std::min(plan.window.y.pixels, side)});
}

// Rounds outwards to numbers that read well: to two digits of the width, or of an end that is smaller than that.
ValueRange tidied(ValueRange range, bool is_log) {
    const auto round_to = [](double value, double scale, bool up) {
        const int exponent = static_cast<int>(std::floor(std::log10(scale))) - 1;
        const double units = value / std::pow(10.0, exponent);
        return std::stod(fmt::format("{:.0f}e{}", up ? std::ceil(units - 1e-9) : std::floor(units + 1e-9), exponent)) +
               0.0;
    };
    const double width = range.high - range.low;
    return {round_to(range.low, is_log ? std::min(width, range.low) : width, false), round_to(range.high, width, true)};
}

}  // namespace

ValueRange fitting_range(const Draft& plan, const Results& results) {
    const ValueKind kind = plan.settings.measure->kind;
    const Channel& channel = plan.shown_channel();
    const bool is_log = channel.is_log();
    const double t_max = plan.job.schedule.t_max;
    const auto unfinished = static_cast<std::size_t>(std::ranges::count(results.statuses(), Status::not_by_t_max));
    std::vector<double> values;
    for (std::size_t i = 0; i < results.count(); ++i) {
        const double value = channel.shown(results.value(i, plan.picture.channel));
        if (results.status(i) == Status::ok && (!is_log || value >= 1e-25)) values.push_back(value);
    }
    if (values.empty()) return kind == ValueKind::event_time ? ValueRange{t_max / 100, t_max} : ValueRange{1e-9, 1};

    const auto quantile = [&](double share) {
        const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
        std::ranges::nth_element(values, at);
        return *at;
    };
    ValueRange range{quantile(0.005), quantile(0.995)};
    if (unfinished * 200 > values.size()) range.high = t_max;
    if (kind == ValueKind::rate && range.low > 0 && range.low < range.high / 2) range.low = 0;

    if (channel.is_cyclic() && range.high - range.low > 90)
        return std::max(-range.low, range.high) > 90 ? ValueRange{-180, 180} : ValueRange{-90, 90};
    if (kind == ValueKind::state && range.low < 0 && range.high > 0) {  // 0 gets the palette's middle
        range.high = std::max(range.high, -range.low);
        range.low = -range.high;
    }

    // A flat map must not have its rounding noise stretched over the whole palette.
    const double least_width =
        std::max(plan.flat_share() * std::fabs(range.high), kind == ValueKind::rate ? 1e-3 / t_max
                                                            : is_log                ? 0
                                                                                    : tiny);
    range.high = std::max(range.high, range.low + least_width);
    return tidied(range, is_log);
}

Plan survey_plan(const Plan& plan) {
    return coarsened(plan, 48);
}

ValueRange survey_range(const Plan& plan, Engine& engine, const Control& control) {
    return fitting_range(plan, render_field(survey_plan(plan), engine, control));
}

CostEstimate estimate_cost(const Plan& plan, Engine& engine, int samples) {
    constexpr double longest_survey = 40000;  // steps a pendulum
    const Schedule& schedule = plan.job.schedule;
    Plan shortened = plan;
    shortened.job.settings.transient = 0;
    reschedule(shortened.job, std::min(schedule.t_max, plan.prefix_seconds() + longest_survey * schedule.dt),
               schedule.dt);
    const double steps_left = schedule.steps - shortened.job.schedule.steps;

    // Grow the survey until it keeps the engine busy for long enough to time.
    RenderStats stats;
    Tile values;
    for (int side = 32;
         stats.seconds < 0.04 && static_cast<double>(stats.pixels) < plan.window.size().pixels() && side <= 4096;
         side *= 2) {
        const Plan survey = coarsened(shortened, side);
        values = {whole(survey), 1, Field(format_of(survey.job), survey.window.size())};
        stats = render(survey, engine, values.rect, 1, pasting_into(values.values));
    }

    const bool has_events = plan.settings.measure->kind == ValueKind::event_time;
    const double running =
        static_cast<double>(has_events ? stats.not_by_t_max : stats.pixels) / (plan.mirror.holds() ? 2 : 1);
    const auto survey_steps = static_cast<double>(stats.steps);
    const double scale = plan.window.size().pixels() * samples * samples / static_cast<double>(stats.pixels);
    const double steps = (survey_steps + running * steps_left) * scale;
    return {steps, stats.seconds * (survey_steps > 0 ? steps / survey_steps : scale),
            has_events && steps_left * running > 0, std::move(values)};
}

}  // namespace pendula
