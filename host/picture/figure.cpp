#include "host/picture/figure.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <map>

#include "host/base/text.hpp"
#include "host/picture/motion_plots.hpp"
#include "host/picture/section_picture.hpp"

namespace pendula {
namespace {

constexpr int caption_lines = 3;  // at most, above a map

struct MapLayout {
    explicit MapLayout(Size map)
        : zoom(std::max(1, 640 / std::max(map.width, map.height))),
          theme(paper_theme(std::max(16.0, std::sqrt(map.pixels()) * zoom / 30))),
          inner{std::round(5 * theme.em), std::round((0.9 + 1.15 * caption_lines) * theme.em), 1.0 * map.width * zoom,
                1.0 * map.height * zoom},
          room(std::max(inner.width, 24 * theme.em)),
          size{static_cast<int>(inner.x + room + 1.6 * theme.em), static_cast<int>(inner.bottom() + 7.4 * theme.em)} {}

    int zoom;
    Theme theme;
    Box inner;
    double room;  // the width of the caption and the colour bar
    Size size;
};

std::string phrase(const Recipe& recipe, const Parameter& each) {
    const std::string text = recipe.text(each.name);
    if (each.name == "flip" && recipe.model().arms == 1) return "flip over the top";
    if (recipe.model().is_typed() && each.kind == Kind::choice) {
        const Variable* variable = find_named(recipe.model().variables, text);
        return fmt::format("{}: {}", each.name, variable != nullptr ? variable->symbol : text);
    }
    if (each.name == "flip") return fmt::format("flip of {} arm", text == "either" ? text : "the " + text);
    if (each.name == "tangent")
        return "tangent along " + std::string(text == "all" ? "every variable" : parameter(text).symbol);
    const TypedNumber number = recipe.numbers(each.name)[0];
    const std::string_view unit = number.unit == "tau" ? "√(l₁/g)" : each.unit;
    const std::map<std::string_view, std::string_view> words{{"t-max", "run time"}, {"perturb", "perturbation"}};
    // A word such as "Damping" has a capital only because it heads a control of the viewer.
    const bool is_own = recipe.model().is_typed() && each.is_quantity();
    const bool is_word =
        !is_own && each.symbol.size() > 1 && std::islower(static_cast<unsigned char>(each.symbol[1])) != 0;
    std::string name = is_word ? lowercase(each.symbol) : std::string(each.symbol);
    if (words.contains(each.name)) name = words.at(each.name);
    if (unit == "1/s") return fmt::format("{} = {}/s", name, number_text(number.value(), 10));
    return fmt::format("{} = {}{}{}", name, number_text(number.value(), 10), unit == "°" || unit.empty() ? "" : " ",
                       unit);
}

std::string numerics_phrase(const Job& job) {
    return fmt::format("RK4{}, dt = {} s, {}", job.settings.restores_energy ? " with energy projection" : "",
                       step_text(job), precision_name(job.precision));
}

// Writes phrases in lines from the top left of `box`, and returns the height taken. Draws nothing without a canvas.
double draw_caption(Canvas* canvas, const Theme& theme, Box box, const std::vector<std::string>& phrases) {
    const Raster measurer({1, 1}, {});
    std::vector<std::string> lines{""};
    for (const std::string& each : phrases) {
        const std::string next = each + (&each == &phrases.back() ? "" : ",  ");
        if (!lines.back().empty() && measurer.text_width(lines.back() + next, theme.small()) > box.width)
            lines.emplace_back();
        lines.back() += next;
    }
    for (std::size_t line = 0; canvas != nullptr && line < lines.size(); ++line) {
        canvas->text({box.x, box.y + 1.15 * theme.em * static_cast<double>(line)}, lines[line],
                     {theme.small(), theme.faint, {0, 0}});
    }
    return 1.15 * theme.em * static_cast<double>(lines.size());
}

}  // namespace

std::vector<std::string> pendulum_phrases(const Recipe& recipe, const std::function<bool(const Parameter&)>& skipped) {
    std::vector<std::string> phrases{fmt::format("{} model", recipe.model().name)};
    for (const Parameter& each : recipe.schema()) {
        if (!each.is_quantity() || !recipe.has(each) || skipped(each) || recipe.is_auto(each.name)) continue;
        if (each.default_text != "0" || recipe.number(each.name) != 0) phrases.push_back(phrase(recipe, each));
    }
    return phrases;
}

Sheet::Sheet(Size size, const std::vector<std::string>& caption)
    : theme(paper_theme(std::max(12.0, std::sqrt(size.pixels()) / 44))), raster(size, theme.background) {
    const double height =
        draw_caption(&raster, theme, raster.bounds().inset(4.8 * theme.em, 0.7 * theme.em, theme.em, 0), caption);
    room = raster.bounds().inset(0, height + 0.5 * theme.em, 0, 0.2 * theme.em);
}

Size figure_size(Size map) {
    return MapLayout(map).size;
}

Image map_figure(const Image& map, const Draft& plan, const ColourScale& colours, RareStatuses seen) {
    const auto [zoom, theme, inner, room, size] = MapLayout(map.size);
    Raster raster(size, theme.background);
    raster.paste(map, static_cast<int>(inner.x), static_cast<int>(inner.y), zoom);
    draw_axes(raster, theme, inner, plan.window);
    draw_colour_bar(raster, theme, {inner.x, inner.bottom() + 3.5 * theme.em, room, 0}, plan, colours, seen);

    const Recipe& recipe = plan.recipe;
    std::vector<std::string> phrases =
        pendulum_phrases(recipe, [&](const Parameter& each) { return recipe.is_axis(each); });
    for (const Parameter& each : recipe.schema()) {
        const bool is_usual = recipe.text(each.name) == "0" || recipe.text(each.name) == "theta1";
        const bool is_telling = each.group == Group::measure && each.name != "measure" && recipe.has(each) && !is_usual;
        if (is_telling || each.name == "t-max") phrases.push_back(phrase(recipe, each));
    }
    const std::string prefix = "high-precision prefix to " + number_text(plan.prefix_seconds(), 3) + " s, then ";
    phrases.push_back((plan.shared_prefix ? prefix : "") + numerics_phrase(plan.job));
    Theme lettering = theme;
    Box caption{inner.x, 0, room, 0};
    while (draw_caption(nullptr, lettering, caption, phrases) > 1.15 * theme.em * (caption_lines + 0.01))
        lettering.em *= 0.95;
    caption.y = inner.y - 0.4 * theme.em - draw_caption(nullptr, lettering, caption, phrases);
    draw_caption(&raster, lettering, caption, phrases);
    return std::move(raster.image);
}

Image section_figure(const Section& section, const Recipe& recipe, int width) {
    std::vector<std::string> caption =
        pendulum_phrases(recipe, [](const Parameter& each) { return each.group == Group::start; });
    caption.push_back("E = " + number_text(section.energy()) + " J above rest");
    caption.emplace_back("θ₁ = 0 with ω₁ > 0");
    caption.push_back(
        fmt::format("{} orbits of {} s", section.passages.size(), number_text(section.job.schedule.t_max, 4)));
    Sheet sheet({width, width * 7 / 8}, caption);
    const double em = sheet.theme.em;
    const Box inner = sheet.room.inset(4.8 * em, 0.7 * em, 1.4 * em, 3 * em).rounded();
    sheet.raster.paste(paint_section(section, inner.size(), sheet.theme), static_cast<int>(inner.x),
                       static_cast<int>(inner.y));
    draw_axes(sheet.raster, sheet.theme, inner, section);
    return std::move(sheet.raster.image);
}

Image trace_figure(const TracePlan& plan, Trajectory& trajectory, const Recipe& recipe, int width) {
    const double t_max = plan.job.schedule.t_max;
    History whole_run;
    const auto count = static_cast<int>(std::clamp(plan.job.schedule.steps / 2.0, 1000.0, 150000.0));
    for (int index = 0; index <= count; ++index) {
        whole_run.times.push_back(t_max * index / count);
        whole_run.poses.push_back(trajectory.at(whole_run.times.back()));
    }

    std::vector<std::string> phrases = pendulum_phrases(recipe, [](const Parameter&) { return false; });
    phrases.push_back(plan.method != nullptr || plan.is_adaptive ? steps_text(plan) : numerics_phrase(plan.job));
    Sheet sheet({width, width / 2}, phrases);
    const Box room = sheet.room;
    const MotionPlots plots{sheet.raster, sheet.theme, plan, whole_run, {"Time (s)", 0, t_max}, false};
    const double path_width = room.height + 1.2 * sheet.theme.em;  // makes the plot square
    plots.tip_path({room.x, room.y, path_width, room.height});
    plots.over_time(room.inset(path_width, 0, 0, 0));
    return std::move(sheet.raster.image);
}

}  // namespace pendula
