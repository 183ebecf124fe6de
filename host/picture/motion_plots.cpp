#include "host/picture/motion_plots.hpp"

#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "host/base/text.hpp"
#include "host/picture/sketch.hpp"

namespace pendula {
namespace {

std::vector<double> series_of(const History& past, const auto& value) {
    return {std::from_range, past.poses | std::views::transform(value)};
}

std::vector<double> all_of(const std::vector<std::vector<double>>& series) {
    return {std::from_range, series | std::views::join};
}

double peak_of(const std::vector<double>& values) {
    return std::ranges::fold_left(values, 0.0,
                                  [](double peak, double each) { return std::fmax(peak, std::fabs(each)); });
}

// One that would lie flat beside the largest is multiplied by a power of ten, which its name then shows.
void magnify_small_series(std::vector<std::vector<double>>& series, std::vector<std::string>& names) {
    const double largest = peak_of(all_of(series));
    for (auto [values, name] : std::views::zip(series, names)) {
        const double ratio = largest / peak_of(values);
        if (!std::isfinite(ratio) || ratio < 30) continue;
        const double factor = std::pow(10, std::floor(std::log10(ratio)));
        for (double& value : values) value *= factor;
        name += fmt::format(" × {}", number_text(factor));
    }
}

}  // namespace

void MotionPlots::over_time(Box box) const {
    const ModelEntry& model = *plan.model;
    const auto angles = std::ranges::count_if(model.variables, &Variable::is_angle);
    const bool has_drift = model.keeps_energy || !model.invariants.empty();
    const bool has_others = model.is_typed() && angles < model.variable_count();
    box.height /= static_cast<double>(std::ranges::count(std::array{angles > 0, has_others, has_drift}, true));
    const auto next_box = [&box] { return std::exchange(box, {box.x, box.y + box.height, box.width, box.height}); };
    if (angles > 0) variables(next_box(), true);
    if (has_others) variables(next_box(), false);
    if (has_drift) energy_change(next_box(), past.poses.front().energy);
}

void MotionPlots::angles(Box box) const {
    variables(box, std::ranges::any_of(plan.model->variables, &Variable::is_angle));
}

void MotionPlots::variables(Box box, bool of_angles) const {
    std::vector<std::vector<double>> series;
    std::vector<std::string> names;
    for (int i = 0; i < plan.model->variable_count() && series.size() < theme.series.size(); ++i) {
        if (plan.model->is_angle(i) != of_angles) continue;
        series.push_back(series_of(
            past, [&](const Pose& pose) { return pose.variables.at(i) * (of_angles ? degrees_per_radian : 1); }));
        names.push_back(plan.model->variables[i].symbol);
    }
    if (!of_angles) magnify_small_series(series, names);
    const Plot plot(canvas, theme, box, time,
                    Scale{.title = of_angles ? "Angle (°)" : "Value", .is_degrees = of_angles}.around(all_of(series)),
                    is_compact);
    for (std::size_t i = 0; i < series.size(); ++i) plot.line(past.times, series[i], {theme.series.at(i)});
    if (plot.inner.width > (2.2 * static_cast<double>(names.size()) + 1.5) * theme.em) plot.legend(names);
}

void MotionPlots::phase_plane(Box box) const {
    if (plan.model->is_typed()) return tip_path(box);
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
    if (!plan.model->keeps_energy && plan.model->invariants.empty()) return;
    const std::vector<double> changes = series_of(past, [&](const Pose& pose) { return pose.energy - start_energy; });
    const std::string title = plan.model->is_typed() ? "Drift of " + plan.model->invariants[0]
                              : plan.job.damped      ? "Energy change (J)"
                                                     : "Energy drift (J)";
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
    const std::optional<Sketch> sketch = plan.model->is_typed() ? std::optional(Sketch(plan)) : std::nullopt;
    const int last = sketch ? sketch->last() : plan.model->arms - 1;
    const auto place = [&](const Pose& pose) { return sketch ? sketch->place(pose, last) : pose.points.at(last); };
    const double extent = sketch ? 0 : 1.05 * plan.model->length_to(last, plan.setup);
    const auto [across, up] = sketch ? sketch->scales_around(past.poses)
                                     : std::array{Scale{"x (m)", -extent, extent}, Scale{"y (m)", -extent, extent}};
    const Plot plot(canvas, theme, box, across, up, is_compact);

    // In stretches, coloured by time.
    constexpr std::size_t stretches = 200;
    const std::vector<double> x = series_of(past, [&](const Pose& pose) { return place(pose).x; });
    const std::vector<double> y = series_of(past, [&](const Pose& pose) { return place(pose).y; });
    for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
        const auto first = static_cast<std::ptrdiff_t>(stretch * (x.size() - 1) / stretches);
        const auto end = static_cast<std::ptrdiff_t>((stretch + 1) * (x.size() - 1) / stretches + 1);
        plot.line({x.begin() + first, x.begin() + end}, {y.begin() + first, y.begin() + end},
                  {to_rgb(blend(*find_named(palettes(), "viridis"), 0.88 * static_cast<double>(stretch) / stretches))});
    }
    plot.dot(x.front(), y.front(), {theme.text}, 1.3);
    if (is_compact) return;
    canvas.text({plot.inner.right(), plot.inner.y - 0.85 * theme.em},
                fmt::format("path{}, from the dot: dark early, light late", sketch ? "" : " of the tip"),
                {theme.small(), theme.faint, {1, 0.5}});
}

}  // namespace pendula
