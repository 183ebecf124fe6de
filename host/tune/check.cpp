#include "host/tune/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <set>

#include "host/render/render.hpp"
#include "host/tune/agreement.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {
namespace {

constexpr std::size_t sample_size = 1000;

std::vector<Pixel> sample_of(Size size) {
    const auto total = static_cast<std::uint64_t>(size.pixels());
    // NOLINTNEXTLINE(bugprone-random-generator-seed, cert-msc32-c, cert-msc51-cpp): the same map gets the same report
    std::mt19937_64 random(1);
    std::set<std::uint64_t> chosen;
    while (chosen.size() < std::min<std::uint64_t>(sample_size, total)) chosen.insert(random() % total);
    const auto pixel_at = [&](std::uint64_t index) { return Pixel(index % size.width, index / size.width); };
    return {std::from_range, chosen | std::views::transform(pixel_at)};
}

class Checker {
  public:
    Checker(const Plan& plan, Engine& engine)
        : plan_(plan),
          engine_(engine),
          kind_(plan.settings.measure->kind),
          agreement_(plan.settings, plan.setup),
          pixels_(sample_of(plan.window.size())) {
        const Schedule& schedule = plan.job.schedule;
        // The energy error belongs to the step, so only the precision can be raised.
        precise_dt_ = schedule.dt;
        if (kind_ != ValueKind::step_error) {
            const double automatic = plan.settings.dt ? first_guess(plan.requirements()).dt : schedule.dt;
            precise_dt_ = std::max(std::min(schedule.dt, automatic) / 8, schedule.t_max / most_steps);
        }
    }

    CheckReport report(const Control& control) const {
        const double t_max = plan_.job.schedule.t_max;
        const bool has_events = kind_ == ValueKind::event_time;
        const auto [got, truth] = both_runs(t_max, control.part(0, has_events ? 1 : 0.4));
        const double agreeing = agreement_.share(got, truth);
        double left = 0.6;  // of the progress; each try takes half of it
        const auto share_at = [&](double time) {
            left /= 2;
            const auto [sooner, sooner_truth] = both_runs(time, control.part(1 - 2 * left, left));
            return agreement_.share(sooner, sooner_truth);
        };
        const double horizon = has_events                 ? agreement_.horizon_of_events(got, truth, t_max)
                               : agreeing < trusted_share ? horizon_of_runs(0, t_max, share_at)
                                                          : t_max;
        return {static_cast<int>(got.count()), agreeing, horizon, precise_dt_, agreement_.text()};
    }

  private:
    // In a deep zoom each quarter of the window gets a more accurate prefix of its own, so that the map's prefix is
    // checked too.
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
            precise = with_steps(precise, plan.job.schedule.t_max, precise_dt_, 1, share.part(0, 0));
            make_plain(precise.job);
            const Results found = render_pixels(precise, engine_, inside, share);
            for (std::size_t i = 0; i < found.count(); ++i) values.copy(indices[i], found, i, 1);
        }
        return values;
    }

    // As planned, and precisely.
    std::pair<Results, Results> both_runs(double t_max, const Control& control) const {
        Plan as_planned = plan_;
        as_planned.job.settings.transient *= t_max / plan_.job.schedule.t_max;
        if (t_max != plan_.job.schedule.t_max)
            as_planned = with_steps(as_planned, t_max, plan_.job.schedule.dt, 0, control.part(0, 0));

        return {render_pixels(as_planned, engine_, pixels_, control.part(0, 0.1)),
                precise_values(as_planned, control.part(0.1, 0.9))};
    }

    const Plan& plan_;
    Engine& engine_;
    ValueKind kind_;
    Agreement agreement_;
    std::vector<Pixel> pixels_;
    double precise_dt_;
};

}  // namespace

std::string CheckReport::summary(double t_max) const {
    return fmt::format("{:.1f} % of {} sampled pixels agree within {} with f64 at dt {:.3g} s; {}", 100 * agreeing,
                       pixels, tolerance, precise_dt, horizon_text(horizon, t_max));
}

CheckReport check_map(const Plan& plan, Engine& engine, const Control& control) {
    return Checker(plan, engine).report(control);
}

}  // namespace pendula
