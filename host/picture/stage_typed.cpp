// The stage of a typed system: its drawing to scale, or its orbit between two axes.
#include <algorithm>
#include <cmath>

#include "host/picture/colour.hpp"
#include "host/picture/plot.hpp"
#include "host/picture/stage.hpp"

namespace pendula {

Spot Stage::sketched(Point point) const {
    const auto share = [](const Scale& scale, double value) {
        return std::clamp((value - scale.low) / (scale.high - scale.low), -10.0, 10.0);
    };
    const double across = share(scene_->scales[0], point.x), up = share(scene_->scales[1], point.y);
    if (scene_->sketch->is_orbit()) return box_.at(across, 1 - up);
    const Spot middle = box_.at(0.5, 0.5);
    return {middle.x + (2 * across - 1) * extent_ * scale_, middle.y - (2 * up - 1) * extent_ * scale_};
}

void Stage::draw_sketch(Canvas& canvas, const Theme& theme, const Pose& pose, std::optional<Rgb> tint) const {
    const Drawing& drawing = scene_->sketch->drawing;
    std::vector<Spot> spots;
    for (int point = 0; point < std::ssize(drawing.kinds); ++point) {
        if (const Spot spot = spots.emplace_back(tip(pose, point)); std::isnan(spot.x + spot.y + pose.energy)) return;
    }

    const double size = scale_ * extent_ / (scene_->sketch->is_orbit() ? 40 : 22);  // of a body's radius
    for (const auto& [from, to] : drawing.springs) draw_spring(canvas, theme, spots[from], spots[to]);
    for (const auto& [from, to] : drawing.rods)
        canvas.line(spots[from], spots[to], size / 3.5, {mixed(theme.text, tint.value_or(theme.series[0]), 0.3)});
    for (std::size_t point = 0, moving = 0; point < spots.size(); ++point) {
        const auto [x, y] = spots[point];
        const PointKind kind = drawing.kinds[point];
        const Ink ink{tint.value_or(theme.series.at(moving % theme.series.size()))};
        if (kind == PointKind::fixed) canvas.disc({x, y}, size / 2.5, {theme.text});
        if (kind == PointKind::block) canvas.fill({x - 1.8 * size, y - size, 3.6 * size, 2 * size}, ink);
        if (kind == PointKind::body) {
            canvas.disc({x, y}, size + theme.hairline(), {theme.background});
            canvas.disc({x, y}, size, ink);
        }
        if (kind >= PointKind::block) ++moving;
    }
}

void Stage::draw_typed(Canvas& canvas, const Theme& theme) const {
    const Sketch& sketch = *scene_->sketch;
    Stage inner = *this;
    if (sketch.is_orbit()) {
        const Plot plot(canvas, theme, box_.inset(0, 1.5 * theme.em, 0, 0), scene_->scales[0], scene_->scales[1]);
        inner.box_ = plot.inner;
    }
    canvas.clip(inner.box_);
    if (!sketch.is_orbit()) draw_grid(canvas, theme);

    // Where nothing joins the points, the path is the picture.
    std::vector<Spot> path;
    for (const Pose& pose : scene_->past.poses) {
        if (const Spot spot = inner.tip(pose, sketch.last()); !std::isnan(spot.x + spot.y)) path.push_back(spot);
    }
    if (sketch.drawing.rods.empty() && sketch.drawing.springs.empty())
        canvas.stroke(path, theme.hairline(), {theme.faint, 0.45});

    const Rgb twin_colour = theme.series[3];
    if (scene_->twin && !std::isnan(scene_->twin->energy))
        inner.draw_trail(canvas, theme, scene_->twin_past, sketch.last(), twin_colour, rgb(0x1b7f8c));
    if (path.size() == scene_->past.poses.size())
        inner.draw_trail(canvas, theme, scene_->past, sketch.last(), rgb(0xffc266), rgb(0xc22f8a));

    for (std::size_t member = 0; member < scene_->fan.size(); ++member) {
        const Pose& pose = scene_->fan[member];
        const Spot last = inner.tip(pose, sketch.last());
        if (std::isnan(last.x + last.y + pose.energy)) continue;
        const Ink ink = fan_ink(member);
        for (const auto& [from, to] : sketch.drawing.rods)
            canvas.line(inner.tip(pose, from), inner.tip(pose, to), theme.hairline(), ink);
        canvas.disc(last, 2 * theme.hairline(), {ink.colour});
    }
    if (scene_->twin) inner.draw_sketch(canvas, theme, *scene_->twin, twin_colour);
    inner.draw_sketch(canvas, theme, scene_->pose, std::nullopt);
    if (std::isnan(scene_->pose.energy))
        canvas.text(box_.at(0.5, 0.5), "The motion has ended", {theme.em, theme.text, {0.5, 0.5}});
    canvas.unclip();
}

}  // namespace pendula
