#include "host/picture/plot.hpp"

#include <cmath>

namespace pendula {
namespace {

// Crisp, whatever its position.
void rule(Canvas& canvas, const Theme& theme, Spot from, Spot to, Rgb colour) {
    const double width = std::round(theme.hairline());
    const double x = std::round(from.x - width / 2), y = std::round(from.y - width / 2);
    canvas.fill({x, y, std::round(to.x - from.x) + width, std::round(to.y - from.y) + width}, {colour});
}

void outline(Canvas& canvas, const Theme& theme, Box inner, Rgb colour) {
    const double half = std::round(theme.hairline()) / 2;
    const Box box = inner.inset(-half, -half, -half, -half);
    for (const double side : {0, 1}) {
        rule(canvas, theme, box.at(0, side), box.at(1, side), colour);
        rule(canvas, theme, box.at(side, 0), box.at(side, 1), colour);
    }
}

void ticks_below(Canvas& canvas, const Theme& theme, Box box, const Ruler& ruler) {
    double free_from = -1e9;
    for (const Tick& tick : ruler.ticks) {
        const Spot at = box.at(tick.position, 1);
        const double half_width = canvas.text_width(tick.label, theme.small()) / 2;
        rule(canvas, theme, at, {at.x, at.y + 0.25 * theme.em}, theme.faint);
        if (std::fabs(at.x - free_from) < 2 * half_width + 0.3 * theme.em) continue;
        canvas.text({at.x, at.y + 0.4 * theme.em}, tick.label, {theme.small(), theme.faint, {0.5, 0}});
        free_from = at.x;
    }
}

double ticks_across(const Theme& theme, double width) {
    return std::clamp(width / (4.5 * theme.em), 2.0, 9.0);
}

}  // namespace

void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Ruler& across, const Ruler& up) {
    const double em = theme.em;
    outline(canvas, theme, inner, mixed(theme.grid, theme.faint, 0.6));
    ticks_below(canvas, theme, inner, across);
    double widest = 0;
    for (const Tick& tick : up.ticks) {
        const Spot at = inner.at(0, 1 - tick.position);
        rule(canvas, theme, {at.x - 0.25 * em, at.y}, {at.x - theme.hairline(), at.y}, theme.faint);
        canvas.text({at.x - 0.45 * em, at.y}, tick.label, {theme.small(), theme.faint, {1, 0.5}});
        widest = std::max(widest, canvas.text_width(tick.label, theme.small()));
    }
    canvas.text({inner.at(0.5, 1).x, inner.bottom() + 1.5 * em}, across.title, {em, theme.text, {0.5, 0}});
    canvas.text({inner.x - std::min(widest + 0.8 * em, 3.5 * em), inner.at(0, 0.5).y}, up.title,
                {em, theme.text, {0.5, 1}, true});
}

void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Window& window) {
    draw_axes(canvas, theme, inner, ruler_of(window.x, ticks_across(theme, inner.width)),
              ruler_of(window.y, ticks_across(theme, inner.height)));
}

void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Scale& across, const Scale& up) {
    draw_axes(canvas, theme, inner, across.ruler(ticks_across(theme, inner.width)),
              up.ruler(ticks_across(theme, inner.height)));
}

void draw_colour_bar(Canvas& canvas, const Theme& theme, Box box, const Draft& plan, const ColourScale& colours,
                     RareStatuses seen) {
    const double em = theme.em;
    const MeasureEntry& measure = *plan.settings.measure;
    const Channel& channel = plan.shown_channel();
    const Box bar = Box{box.x, box.y, box.width, 0.75 * em}.rounded();
    const int strips = std::min(512, static_cast<int>(bar.width));
    for (int strip = 0; strip < strips; ++strip) {
        canvas.fill({bar.x + bar.width * strip / strips, bar.y, bar.width / strips, bar.height},
                    {colours.colour_at((strip + 0.5) / strips)});
    }
    outline(canvas, theme, bar, mixed(theme.grid, theme.faint, 0.6));

    const bool in_tau = colours.palette().has_bands;
    const double unit = in_tau ? colours.range().low : 1;
    const Scale scale{with_unit(channel.label, in_tau ? "√(l₁/g)" : channel.unit), colours.range().low / unit,
                      colours.range().high / unit, channel.is_log(), channel.is_cyclic()};
    ticks_below(canvas, theme, bar, scale.ruler(1.3 * ticks_across(theme, bar.width)));
    const double key_y = bar.bottom() + 2.15 * em;
    canvas.text({bar.x, key_y}, scale.title, {em, theme.text});

    const double free_from = bar.x + canvas.text_width(scale.title, em);
    double right = bar.right();
    const auto key = [&](const std::string& label, Rgb colour) {
        const double left = right - canvas.text_width(label, theme.small()) - 1.1 * em;
        if (left < free_from + em / 2) return;
        const Box swatch = Box{left, key_y - 0.35 * em, 0.7 * em, 0.7 * em}.rounded();
        canvas.fill(swatch, {colour});
        outline(canvas, theme, swatch, mixed(theme.grid, theme.faint, 0.6));
        canvas.text({right, key_y}, label, {theme.small(), theme.faint, {1, 0.5}});
        right = left - em;
    };
    if (seen.has_failures) key("failed", colours.palette().failed);
    if (seen.has_no_start) key("no such start", no_start_colour);
    if (plan.job.settings.can_escape) key("escapes", escape_colour);
    if (plan.settings.has_barrier()) key("cannot flip", colours.palette().cannot_flip);
    if (measure.kind == ValueKind::event_time)
        key("not by " + number_text(plan.job.schedule.t_max, 4) + " s", colours.palette().not_by_t_max);
}

Plot::Plot(Canvas& canvas, const Theme& theme, Box outer, Scale across, Scale up, bool is_compact)
    : canvas_(&canvas), theme_(theme), across_(std::move(across)), up_(std::move(up)) {
    const double em = theme.em;
    inner = is_compact ? outer.inset(3.2 * em, 1.5 * em, 0.5 * em, 1.5 * em)
                       : outer.inset(4.8 * em, 1.8 * em, 1.2 * em, 3 * em);
    inner = inner.rounded();
    Ruler below = across_.ruler(ticks_across(theme, inner.width * (is_compact ? 1.4 : 1)));
    Ruler beside = up_.ruler(ticks_across(theme, (is_compact ? 3 : 2.2) * inner.height));
    for (const Tick& tick : below.ticks)
        rule(canvas, theme, inner.at(tick.position, 0), inner.at(tick.position, 1), theme.grid);
    for (const Tick& tick : beside.ticks)
        rule(canvas, theme, inner.at(0, 1 - tick.position), inner.at(1, 1 - tick.position), theme.grid);
    if (is_compact) {
        canvas.text({outer.x + 0.4 * em, inner.y - 0.85 * em}, beside.title, {theme.small(), theme.text});
        below.title = beside.title = "";
    }
    draw_axes(canvas, theme, inner, below, beside);
}

Spot Plot::spot(double x, double y) const {
    return inner.at(across_.position(x), 1 - up_.position(y));
}

void Plot::line(const std::vector<double>& x, const std::vector<double>& y, Ink ink, double weight) const {
    canvas_->clip(inner);
    std::vector<Spot> run;
    for (std::size_t i = 0; i <= x.size(); ++i) {
        const Spot next = i < x.size() ? spot(x[i], y[i]) : Spot{not_a_number, not_a_number};
        if (!std::isfinite(next.x + next.y)) {
            canvas_->stroke(run, weight * theme_.em / 11, ink);
            run.clear();
        } else if (run.empty() || i + 1 == x.size() ||
                   std::fabs(next.x - run.back().x) + std::fabs(next.y - run.back().y) > 0.7) {
            run.push_back(next);
        }
    }
    canvas_->unclip();
}

void Plot::dot(double x, double y, Ink ink, double weight) const {
    if (inner.inset(-1, -1, -1, -1).holds(spot(x, y))) canvas_->disc(spot(x, y), weight * theme_.em / 5, ink);
}

void Plot::legend(const std::vector<std::string>& names) const {
    const double em = theme_.em;
    Spot at{inner.right(), inner.y - 0.85 * em};
    for (std::size_t index = names.size(); index-- > 0;) {
        canvas_->text(at, names[index], {theme_.small(), theme_.faint, {1, 0.5}});
        at.x -= canvas_->text_width(names[index], theme_.small()) + 0.45 * em;
        canvas_->disc(at, 0.22 * em, {theme_.series.at(index % theme_.series.size())});
        at.x -= 0.8 * em;
    }
}

}  // namespace pendula
