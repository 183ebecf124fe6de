#include "host/tune/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/base/text.hpp"

namespace pendula {

Agreement::Agreement(const Settings& settings, const Setup& setup) : channels_(settings.channels) {
    if (settings.model->is_typed()) {
        // It has no time of its own. An exponent may be off by 0.008 /s, within bounds on that times t_max.
        if (settings.measure->kind == ValueKind::rate)
            channels_[0].tolerance.absolute = std::clamp(0.008, 0.02 / settings.t_max, 1 / settings.t_max);
        return;
    }
    const double natural_time = std::sqrt(settings.model->length_to(0, setup) / setup[slot::g]);
    const double without_gravity = 0.016 * settings.t_max;  // s; √(l/g) is that share of a default run
    for (Channel& channel : channels_) {
        if (channel.unit.ends_with("/s"))
            channel.tolerance.absolute /= std::isfinite(natural_time) ? natural_time : without_gravity;
    }
}

bool Agreement::holds(const Outcome& got, const Outcome& truth, double share) const {
    if (got.status != Status::ok || truth.status != Status::ok)
        return got.status == truth.status && got.status != Status::failed;
    return std::ranges::all_of(std::views::zip(channels_, got.values, truth.values), [&](const auto& each) {
        const auto& [channel, value, wanted] = each;
        const auto [relative, absolute] = channel.tolerance;
        return channel.distance(value, wanted) <= share * (absolute + relative * std::fabs(wanted));
    });
}

double Agreement::share(const Results& got, const Results& truth) const {
    const auto agrees = [&](std::size_t i) { return holds(got.outcome(i), truth.outcome(i)); };
    return static_cast<double>(std::ranges::count_if(std::views::iota(0UZ, got.count()), agrees)) /
           static_cast<double>(got.count());
}

double Agreement::horizon_of_events(const Results& got, const Results& truth, double t_max) const {
    struct Event {
        double time;  // s, the earlier of the two
        bool agrees;
    };
    std::vector<Event> events;
    for (std::size_t i = 0; i < got.count(); ++i) {
        const double time = std::fmin(got.value(i), truth.value(i));
        if (std::isfinite(time)) events.push_back({time, holds(got.outcome(i), truth.outcome(i))});
    }
    if (events.empty()) return t_max;
    std::ranges::stable_sort(events, {}, &Event::time);

    // The cut before which the agreement most exceeds the trusted share. A lone early miss does not end it.
    double surplus = 0, most_surplus = 0;
    std::size_t cut = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
        surplus += (events[i].agrees ? 1 : 0) - trusted_share;
        if (surplus <= most_surplus) continue;
        most_surplus = surplus;
        cut = i + 1;
    }
    // A few events may agree by luck, and events that all agree say little of a far later one.
    constexpr std::size_t lucky = 3;
    const bool covers_the_run = (events.size() > lucky && 2 * events[events.size() - lucky - 1].time >= t_max) ||
                                !std::ranges::contains(truth.statuses(), Status::not_by_t_max);
    if (cut == events.size() && covers_the_run) return t_max;
    return cut > lucky ? events[cut - lucky - 1].time : 0;
}

std::string Agreement::text() const {
    std::vector<std::string> texts;
    for (const Channel& channel : channels_) {
        const auto [relative, absolute] = channel.tolerance;
        const std::string unit = replaced(std::string(channel.si_unit()), "1/", "/");
        std::vector<std::string> bounds;
        if (relative > 0) bounds.push_back(fmt::format("{:g} %", 100 * relative));
        if (absolute > 0) bounds.push_back(fmt::format("{:.2g}{}{}", absolute, unit.empty() ? "" : " ", unit));
        if (!std::ranges::contains(texts, alternatives(bounds))) texts.push_back(alternatives(bounds));
    }
    return join(texts, " and ");
}

double horizon_of_runs(double good, double bad, const std::function<double(double t_max)>& share_at) {
    constexpr int most_tries = 12;
    for (int tries = 0; tries < most_tries && bad - good > 0.1 * bad; ++tries) {
        const double middle = (good + bad) / 2;
        (share_at(middle) >= trusted_share ? good : bad) = middle;
    }
    return good;
}

std::string horizon_text(double horizon, double t_max) {
    if (horizon == 0) return "no time is seen up to which values can be taken one by one";
    if (horizon >= t_max) return fmt::format("values can be taken one by one up to t_max ({:g} s)", t_max);
    return fmt::format("values can be taken one by one up to {:.3g} s, and statistically beyond", horizon);
}

}  // namespace pendula
