#include "host/picture/motion_plots.hpp"

#include <cmath>
#include <ranges>

#include "host/base/text.hpp"

namespace pendula {
namespace {

std::vector<double> series_of(const History& past, const auto& value) {
    return {std::from_range, past.poses | std::views::transform(value)};
}

std::vector<double> all_of(const std::vector<std::vector<double>>& series) {
    return {std::from_range, series | std::views::join};
}

}  // namespace

void MotionPlots::angles(Box box) const {
    std::vector<std::vector<double>> series;
    std::vector<std::string> names;
    for (int i = 0; i < plan.model->variable_count(); ++i) {
        if (!plan.model->is_angle(i)) continue;
        series.push_back(series_of(past, [&](const Pose& pose) { return pose.variables.at(i) * degrees_per_radian; }));
        names.push_back(plan.model->variables[i].symbol);
    }
    const Plot plot(canvas, theme, box, time, Scale{.title = "Angle (°)", .is_degrees = true}.around(all_of(series)),
                    is_compact);
    for (std::size_t i = 0; i < series.size(); ++i) plot.line(past.times, series[i], {theme.series.at(i)});
    if (plot.inner.width > (2.2 * static_cast<double>(names.size()) + 1.5) * theme.em) plot.legend(names);
}

void MotionPlots::phase_plane(Box box) const {
    std::vector<std::vector<double>> rates;
    rates.reserve(plan.model->arms);
    for (int arm = 0; arm < plan.model->arms; ++arm)
        rates.push_back(series_of(past, [&](const Pose& pose) { return pose.variables.at(plan.model->omega(arm)); }));
    const Plot plot(canvas, theme, box, {"θ (°)", -180, 180, false, true},
                    Scale{"ω (rad/s) against θ (°)"}.around(all_of(rates)), is_compact);
    for (int arm = 0; arm < plan.model->arms; ++arm) {
        std::vector<double> angles = series_of(past, [&](const Pose& pose) {
            return std::remainder(pose.variables.at(plan.model->theta(arm)) * degrees_per_radian, 360);
        });
        const double now = angles.back();
        for (std::size_t i = 0; i + 1 < angles.size(); ++i) {
            if (std::fabs(angles[i + 1] - angles[i]) > 180) angles[i] = not_a_number;  // lift the pen over the top
        }
        plot.line(angles, rates[arm], {theme.series.at(arm), 0.6}, 0.75);
        plot.dot(now, rates[arm].back(), {theme.series.at(arm)});
    }
}

void MotionPlots::energy_change(Box box, double start_energy) const {
    if (!plan.model->keeps_energy) return;
    const std::vector<double> changes = series_of(past, [&](const Pose& pose) { return pose.energy - start_energy; });
    const char* title = plan.job.damped ? "Energy change (J)" : "Energy drift (J)";
    Plot(canvas, theme, box, time, Scale{title}.around(changes), is_compact)
        .line(past.times, changes, {theme.series[2]});
}

void MotionPlots::separation_from(Box box, const History& twin) const {
    std::vector<double> gaps(past.poses.size());
    std::ranges::transform(past.poses, twin.poses, gaps.begin(), separation);
    Plot(canvas, theme, box, time, Scale{.title = "Twin’s gap (rad, rad/s)", .is_log = true}.around(gaps), is_compact)
        .line(past.times, gaps, {theme.series[3]});
}

void MotionPlots::tip_path(Box box) const {
    const int last = plan.model->arms - 1;
    const double extent = 1.05 * plan.model->length_to(last, plan.setup);
    const Plot plot(canvas, theme, box, {"x (m)", -extent, extent}, {"y (m)", -extent, extent}, is_compact);

    // In stretches, coloured by time.
    constexpr std::size_t stretches = 200;
    const std::vector<double> x = series_of(past, [&](const Pose& pose) { return pose.points.at(last).x; });
    const std::vector<double> y = series_of(past, [&](const Pose& pose) { return pose.points.at(last).y; });
    for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
        const auto first = static_cast<std::ptrdiff_t>(stretch * (x.size() - 1) / stretches);
        const auto end = static_cast<std::ptrdiff_t>((stretch + 1) * (x.size() - 1) / stretches + 1);
        plot.line({x.begin() + first, x.begin() + end}, {y.begin() + first, y.begin() + end},
                  {to_rgb(blend(*find_named(palettes(), "viridis"), 0.88 * static_cast<double>(stretch) / stretches))});
    }
    plot.dot(x.front(), y.front(), {theme.text}, 1.3);
    canvas.text({plot.inner.right(), plot.inner.y - 0.85 * theme.em},
                "path of the tip, from the dot: dark early, light late", {theme.small(), theme.faint, {1, 0.5}});
}

}  // namespace pendula
