#include "host/tune/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <set>

#include "host/base/text.hpp"
#include "host/render/render.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {
namespace {

constexpr std::size_t sample_size = 1000;
constexpr double trusted_share = 0.9;

std::vector<Pixel> sample_of(Size size) {
    const auto total = static_cast<std::uint64_t>(size.pixels());
    // NOLINTNEXTLINE(bugprone-random-generator-seed, cert-msc32-c, cert-msc51-cpp): the same map gets the same report
    std::mt19937_64 random(1);
    std::set<std::uint64_t> chosen;
    while (chosen.size() < std::min<std::uint64_t>(sample_size, total)) chosen.insert(random() % total);
    const auto pixel_at = [&](std::uint64_t index) { return Pixel(index % size.width, index / size.width); };
    return {std::from_range, chosen | std::views::transform(pixel_at)};
}

// In the channel's own unit. A rate's follows the pendulum's own time: for an exponent, 0.01 /s for 1 m on Earth.
Tolerance tolerance_for(const Plan& plan, const Channel& channel) {
    if (!channel.unit.ends_with("/s")) return channel.tolerance;
    const double natural_time = std::sqrt(plan.settings.model->length_to(0, plan.setup) / plan.setup[slot::g]);
    const double without_gravity = 0.016 * plan.job.schedule.t_max;  // s; √(l/g) is that share of a default run
    return {channel.tolerance.relative,
            channel.tolerance.absolute / (std::isfinite(natural_time) ? natural_time : without_gravity)};
}

// Such as "10 % or 1e-05", or "0.02 rad and 0.02 rad/s".
std::string tolerance_text(const Plan& plan) {
    std::vector<std::string> texts;
    for (const Channel& channel : plan.settings.channels) {
        const auto [relative, absolute] = tolerance_for(plan, channel);
        const std::string unit = replaced(std::string(channel.si_unit()), "1/", "/");
        std::vector<std::string> bounds;
        if (relative > 0) bounds.push_back(fmt::format("{:g} %", 100 * relative));
        if (absolute > 0) bounds.push_back(fmt::format("{:.2g}{}{}", absolute, unit.empty() ? "" : " ", unit));
        if (!std::ranges::contains(texts, alternatives(bounds))) texts.push_back(alternatives(bounds));
    }
    return join(texts, " and ");
}

struct Comparison {
    double time;  // s, that it took to get this value
    bool agrees;
};

class Checker {
  public:
    Checker(const Plan& plan, Engine& engine)
        : plan_(plan), engine_(engine), kind_(plan.settings.measure->kind), pixels_(sample_of(plan.window.size())) {
        const Schedule& schedule = plan.job.schedule;
        // The energy error belongs to the step, so only the precision can be raised.
        precise_dt_ = schedule.dt;
        if (kind_ != ValueKind::step_error) {
            const double automatic = plan.settings.dt ? choose_numerics(plan.requirements()).dt : schedule.dt;
            precise_dt_ = std::max(std::min(schedule.dt, automatic) / 8, schedule.t_max / most_steps);
        }
    }

    CheckReport report(const Control& control) const {
        const double t_max = plan_.job.schedule.t_max;
        const bool has_events = kind_ == ValueKind::event_time;
        const std::vector<Comparison> all = compare(t_max, control.part(0, has_events ? 1 : 0.4));
        const double agreeing = share_agreeing(all);
        double horizon = t_max;
        if (has_events) {
            horizon = horizon_of_events(all);
        } else if (agreeing < trusted_share) {
            horizon = horizon_of_runs(control.part(0.4, 0.6));
        }
        return {static_cast<int>(all.size()), agreeing, horizon, precise_dt_, tolerance_text(plan_)};
    }

  private:
    // In a deep zoom each quarter of the window gets a prefix of its own, so that the map's prefix is checked too.
    Results precise_values(const Plan& plan, const Control& control) const {
        const int parts = plan.shared_prefix ? 2 : 1;  // along each side
        const auto [width, height] = plan.window.size();
        Results values({Precision::f64, channel_count(plan.job)}, pixels_.size());
        for (int part = 0; part < parts * parts; ++part) {
            const int left = part % parts * width / parts, top = part / parts * height / parts;
            const Rect rect{left, top, (part % parts + 1) * width / parts - left,
                            (part / parts + 1) * height / parts - top};
            std::vector<std::size_t> indices;
            std::vector<Pixel> inside;
            for (std::size_t i = 0; i < pixels_.size(); ++i) {
                const Pixel pixel = pixels_[i];
                if (!rect.contains(pixel)) continue;
                indices.push_back(i);
                inside.push_back({pixel.col - left, pixel.row - top});
            }
            if (inside.empty()) continue;

            const Control share = control.part(1.0 * part / (parts * parts), 1.0 / (parts * parts));
            Plan precise = plan;
            precise.window = part_of(plan.window, rect);
            precise = with_steps(precise, plan.job.schedule.t_max, precise_dt_, share.part(0, 0));
            precise.job.precision = Precision::f64;
            const Results found = render_pixels(precise, engine_, inside, share);
            for (std::size_t i = 0; i < found.count(); ++i) values.copy(indices[i], found, i, 1);
        }
        return values;
    }

    std::vector<Comparison> compare(double t_max, const Control& control) const {
        Plan as_planned = plan_;
        as_planned.job.settings.transient *= t_max / plan_.job.schedule.t_max;
        if (t_max != plan_.job.schedule.t_max)
            as_planned = with_steps(as_planned, t_max, plan_.job.schedule.dt, control.part(0, 0));

        const Results got = render_pixels(as_planned, engine_, pixels_, control.part(0, 0.1));
        const Results truth = precise_values(as_planned, control.part(0.1, 0.9));
        std::vector<Comparison> comparisons(got.count());
        for (std::size_t i = 0; i < got.count(); ++i)
            comparisons[i] = {std::fmin(got.value(i), truth.value(i)), agrees(got.outcome(i), truth.outcome(i))};
        return comparisons;
    }

    bool agrees(const Outcome& got, const Outcome& truth) const {
        if (got.status != Status::ok || truth.status != Status::ok)
            return got.status == truth.status && got.status != Status::failed;
        return std::ranges::all_of(
            std::views::zip(plan_.settings.channels, got.values, truth.values), [&](const auto& each) {
                const auto& [channel, value, wanted] = each;
                const auto [relative, absolute] = tolerance_for(plan_, channel);
                return channel.distance(value, wanted) <= absolute + relative * std::fabs(wanted);
            });
    }

    static double share_agreeing(std::span<const Comparison> comparisons) {
        return static_cast<double>(std::ranges::count(comparisons, true, &Comparison::agrees)) /
               static_cast<double>(comparisons.size());
    }

    // The time of the first disagreement in the first run of successive events that has too many.
    double horizon_of_events(std::vector<Comparison> events) const {
        std::erase_if(events, [](const Comparison& each) { return !std::isfinite(each.time); });
        std::ranges::sort(events, {}, &Comparison::time);
        const std::size_t length = std::min<std::size_t>(30, events.size());
        for (std::size_t first = 0; length > 0 && first + length <= events.size(); ++first) {
            const std::span run(&events[first], length);
            if (share_agreeing(run) < trusted_share) return std::ranges::find(run, false, &Comparison::agrees)->time;
        }
        return plan_.job.schedule.t_max;
    }

    // The longest t_max at which enough values agree, to a tenth of itself.
    double horizon_of_runs(const Control& control) const {
        double good = 0;
        double bad = plan_.job.schedule.t_max;
        double share = 1;  // of the progress, for the next try
        while (bad - good > 0.1 * bad && bad > plan_.job.schedule.dt) {
            share /= 2;
            const double middle = (good + bad) / 2;
            (share_agreeing(compare(middle, control.part(1 - 2 * share, share))) >= trusted_share ? good : bad) =
                middle;
        }
        return good;
    }

    const Plan& plan_;
    Engine& engine_;
    ValueKind kind_;
    std::vector<Pixel> pixels_;
    double precise_dt_;
};

}  // namespace

std::string CheckReport::summary(double t_max) const {
    const std::string verdict =
        horizon >= t_max
            ? fmt::format("values can be taken one by one up to t_max ({:g} s)", t_max)
            : fmt::format("values can be taken one by one up to {:.3g} s, and statistically beyond", horizon);
    return fmt::format("{:.1f} % of {} sampled pixels agree within {} with f64 at dt {:.3g} s; {}", 100 * agreeing,
                       pixels, tolerance, precise_dt, verdict);
}

CheckReport check_map(const Plan& plan, Engine& engine, const Control& control) {
    return Checker(plan, engine).report(control);
}

}  // namespace pendula
