#include "host/tune/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "host/render/render.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {
namespace {

constexpr std::size_t sample_size = 1000;
constexpr double trusted_share = 0.9;

std::vector<Pixel> sample_of(Size size) {
    const auto total = static_cast<std::uint64_t>(size.pixels());
    std::mt19937_64 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same map gets the same report
    std::set<std::uint64_t> chosen;
    while (chosen.size() < std::min<std::uint64_t>(sample_size, total)) chosen.insert(random() % total);
    std::vector<Pixel> pixels;
    pixels.reserve(chosen.size());
    for (const std::uint64_t index : chosen) {
        pixels.push_back({static_cast<int>(index % size.width), static_cast<int>(index / size.width)});
    }
    return pixels;
}

struct Tolerance {
    double relative, absolute;
    std::string text;
};

Tolerance tolerance_for(const Plan& plan) {
    const ValueKind kind = plan.settings.measure->kind;
    if (kind == ValueKind::event_time) return {0.01, 0, "1 %"};
    if (kind == ValueKind::step_error) return {0.1, 1e-5, "10 % or 1e-5"};
    // In the pendulum's own time, so that units do not matter: 0.01 /s for 1 m on Earth.
    const double natural_time = std::sqrt(plan.settings.model->length_to(0, plan.setup) / plan.setup[slot::g]);
    const double rate = std::isfinite(natural_time) ? 0.0032 / natural_time : 0.2 / plan.job.schedule.t_max;
    return {0, rate, fmt::format("{:.2g} /s", rate)};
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
        return {static_cast<int>(all.size()), agreeing, horizon, precise_dt_, tolerance_for(plan_).text};
    }

  private:
    // In a deep zoom each quarter of the window gets a prefix of its own, so that the map's prefix is checked too.
    std::vector<double> precise_values(const Plan& plan, const Control& control) const {
        const int parts = plan.shared_prefix ? 2 : 1;  // along each side
        const auto [width, height] = plan.window.size();
        std::vector<double> values(pixels_.size());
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
            const std::vector<double> found = render_pixels(precise, engine_, inside, share);
            for (std::size_t i = 0; i < found.size(); ++i) values[indices[i]] = found[i];
        }
        return values;
    }

    std::vector<Comparison> compare(double t_max, const Control& control) const {
        Plan as_planned = plan_;
        as_planned.job.settings.transient *= t_max / plan_.job.schedule.t_max;
        if (t_max != plan_.job.schedule.t_max)
            as_planned = with_steps(as_planned, t_max, plan_.job.schedule.dt, control.part(0, 0));

        const std::vector<double> got = render_pixels(as_planned, engine_, pixels_, control.part(0, 0.1));
        const std::vector<double> truth = precise_values(as_planned, control.part(0.1, 0.9));
        const Tolerance tolerance = tolerance_for(plan_);
        std::vector<Comparison> comparisons;
        for (std::size_t i = 0; i < got.size(); ++i) {
            const double allowed = tolerance.absolute + tolerance.relative * std::fabs(truth[i]);
            comparisons.push_back({std::fmin(got[i], truth[i]), std::isinf(truth[i])
                                                                    ? std::isinf(got[i])
                                                                    : std::fabs(got[i] - truth[i]) <= allowed});
        }
        return comparisons;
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
