#include "host/picture/stage.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/text.hpp"
#include "host/picture/colour.hpp"
#include "host/picture/ticks.hpp"

namespace pendula {

Stage::Stage(const Scene& scene, Box box, Camera camera)
    : scene_(&scene), model_(scene.plan.model), setup_(&scene.plan.setup), box_(box) {
    if (scene.sketch) {
        extent_ = (scene.scales[0].high - scene.scales[0].low) / 2;
        scale_ = std::min(box.width, box.height) / (2 * extent_);
        return;
    }
    const std::span<const Link> arms = model_->links.first(model_->arms);
    for (const Link& arm : arms) extent_ = std::max(extent_, model_->length_to(arm.to, *setup_));

    // Pivots stand in a row.
    const double apart = 1.2 * extent_;
    const double half_row = apart * static_cast<double>(std::ranges::count(arms, own_pivot, &Link::from) - 1) / 2;
    for (int pivots = 0; const Link& arm : arms)
        shifts_.push_back(arm.from == own_pivot ? apart * pivots++ - half_row : shifts_.at(arm.from));
    scale_ = std::min(box.width / (extent_ + half_row), box.height / extent_) / (model_->is_planar ? 2.25 : 2.5);
    if (!model_->is_planar) {
        yaw_ = 0.5 + 0.15 * scene.time + camera.yaw;
        pitch_ = std::clamp(0.3 + camera.pitch, -1.5, 1.5);
    }
}

Stage::Projected Stage::view(Point point) const {
    const double right = point.x * std::cos(yaw_) - point.z * std::sin(yaw_);
    const double forward = point.x * std::sin(yaw_) + point.z * std::cos(yaw_);
    const double up = point.y * std::cos(pitch_) - forward * std::sin(pitch_);
    const double depth = point.y * std::sin(pitch_) + forward * std::cos(pitch_);
    const double size = scale_ / (1 - depth / (5 * extent_));
    const Spot middle = box_.at(0.5, model_->is_planar ? 0.5 : 0.4);
    return {{middle.x + size * right, middle.y - size * up}, depth};
}

Spot Stage::project(Point point, int arm) const {
    point.x += shifts_.at(arm);
    return view(point).spot;
}

Spot Stage::tip(const Pose& pose, int arm) const {
    return scene_->sketch ? sketched(scene_->sketch->place(pose, arm)) : project(pose.points.at(arm), arm);
}

Spot Stage::root(const Pose& pose, int arm) const {
    const int from = model_->links[arm].from;
    return from == own_pivot ? project({}, arm) : tip(pose, from);
}

// Bobs are of one density, and the heaviest is a twentieth of the extent.
double Stage::bob_radius(int arm) const {
    double heaviest = 0;
    for (const Link& each : model_->links.first(model_->arms)) heaviest = std::max(heaviest, (*setup_)[each.mass]);
    return scale_ * extent_ / 18 * std::max(0.3, std::cbrt((*setup_)[model_->links[arm].mass] / heaviest));
}

void Stage::draw_grid(Canvas& canvas, const Theme& theme) const {
    const double step = round_step(extent_ / 5);
    const auto nearest_line = [&](int side) {
        return step * std::round((scene_->scales.at(side).low + extent_) / step);
    };
    const Spot middle = scene_->sketch ? sketched({nearest_line(0), nearest_line(1)}) : box_.at(0.5, 0.5);
    const int count =
        static_cast<int>(std::max(box_.width, box_.height) / (2 * step * scale_)) + (scene_->sketch ? 1 : 0);
    const double width = std::round(theme.hairline());
    for (int index = -count; index <= count; ++index) {
        const Ink ink{index == 0 && !scene_->sketch ? mixed(theme.grid, theme.faint, 0.12) : theme.grid};
        canvas.fill({std::floor(middle.x + index * step * scale_), box_.y, width, box_.height}, ink);
        canvas.fill({box_.x, std::floor(middle.y + index * step * scale_), box_.width, width}, ink);
    }
    canvas.text({box_.right() - 0.5 * theme.em, box_.bottom() - 0.9 * theme.em},
                "grid " + number_text(step) + (scene_->sketch ? "" : " m"), {theme.small(), theme.faint, {1, 0.5}});
}

// A floor with the pendulum's shadow, which tells its depth.
void Stage::draw_floor(Canvas& canvas, const Theme& theme) const {
    const double floor = -1.05 * extent_;
    for (int index = -4; index <= 4; ++index) {
        const double at = extent_ * index / 4, half = std::sqrt(1.04 * extent_ * extent_ - at * at);
        canvas.line(project({at, floor, -half}), project({at, floor, half}), theme.hairline(),
                    {mixed(theme.grid, theme.faint, 0.1)});
        canvas.line(project({-half, floor, at}), project({half, floor, at}), theme.hairline(),
                    {mixed(theme.grid, theme.faint, 0.1)});
    }
    canvas.line(project({}), project({0, floor, 0}), theme.hairline(), {theme.grid});
    std::vector<Spot> shadow{project({0, floor, 0})};
    for (const Point& point : std::span(scene_->pose.points).first(model_->arms))
        shadow.push_back(project({point.x, floor, point.z}));
    canvas.stroke(shadow, 0.7 * bob_radius(0), {theme.faint, 0.25});
}

void Stage::draw_trail(Canvas& canvas, const Theme& theme, const History& past, int arm, Rgb newest, Rgb oldest) const {
    constexpr int shades = 48;
    if (scene_->trail <= 0) return;
    std::vector<Spot> run;
    int shade = 0;
    for (std::size_t i = 0; i < past.poses.size(); ++i) {
        const double freshness = 1 - (scene_->time - past.times[i]) / scene_->trail;
        if (freshness < 0) continue;
        run.push_back(tip(past.poses[i], arm));
        const int next_shade = static_cast<int>(freshness * shades);
        if (next_shade == shade && i + 1 < past.poses.size()) continue;
        canvas.stroke(
            run, scale_ * extent_ / 110 * (0.6 + freshness),
            {mixed(theme.background, mixed(oldest, newest, freshness * freshness), std::pow(freshness, 0.8))});
        run = {run.back()};
        shade = next_shade;
    }
}

void Stage::draw_spring(Canvas& canvas, const Theme& theme, Spot from, Spot to) const {
    constexpr int turns = 28;

    const double dx = to.x - from.x, dy = to.y - from.y;
    const double swing = scale_ * extent_ / 26 / std::max(1.0, std::hypot(dx, dy));
    std::vector<Spot> coil;
    for (int index = 0; index <= turns; ++index) {
        const double side = index < 4 || index > turns - 4 ? 0 : index % 2 == 0 ? swing : -swing;
        coil.push_back({from.x + dx * index / turns - side * dy, from.y + dy * index / turns + side * dx});
    }
    canvas.stroke(coil, 1.2 * theme.hairline(), {theme.faint});
}

void Stage::draw_pendulum(Canvas& canvas, const Theme& theme, const Pose& pose, Rgb inner, Rgb outer) const {
    if (std::isnan(pose.energy)) return;
    for (const Link& spring : model_->links.subspan(model_->arms))
        draw_spring(canvas, theme, tip(pose, spring.from), tip(pose, spring.to));
    const int last = model_->arms - 1;
    const auto has_bob = [&](int arm) { return model_->links[arm].kind == LinkKind::bob_on_rod; };
    const bool inner_is_nearer = view(pose.points.at(last)).depth < 0 && !model_->is_planar;
    for (int turn = 0; turn <= last; ++turn) {
        const int arm = inner_is_nearer ? last - turn : turn;
        if (has_bob(arm)) {
            canvas.line(root(pose, arm), tip(pose, arm), scale_ * extent_ / 70,
                        {mixed(theme.text, arm == 0 ? inner : outer, 0.3)});
            continue;
        }
        const double radius = 0.6 * bob_radius(arm);
        const Ink ink{arm == 0 ? inner : outer};
        canvas.line(root(pose, arm), tip(pose, arm), 2 * radius, ink);
        canvas.disc(tip(pose, arm), radius, ink);
        canvas.disc(root(pose, arm), radius, ink);
        canvas.disc(root(pose, arm), 0.4 * radius, {theme.background});
    }
    for (int arm = 0; arm <= last; ++arm) {
        if (!has_bob(arm)) continue;
        canvas.disc(project({}, arm), scale_ * extent_ / 55, {theme.text});
        canvas.disc(tip(pose, arm), bob_radius(arm) + theme.hairline(), {theme.background});
        canvas.disc(tip(pose, arm), bob_radius(arm), {arm == 0 ? inner : outer});
    }
}

Ink Stage::fan_ink(std::size_t member) const {
    const auto count = static_cast<double>(scene_->fan.size());
    return {to_rgb(blend(*find_named(palettes(), "aurora"), 0.1 + 0.65 * static_cast<double>(member) / count)),
            std::clamp(4 / std::sqrt(count), 0.2, 0.8)};
}

void Stage::draw(Canvas& canvas, const Theme& theme) const {
    if (scene_->sketch) return draw_typed(canvas, theme);
    canvas.clip(box_);
    model_->is_planar ? draw_grid(canvas, theme) : draw_floor(canvas, theme);

    const int last = model_->arms - 1;
    const Rgb twin_colour = theme.series[3];
    if (scene_->twin) draw_trail(canvas, theme, scene_->twin_past, last, twin_colour, rgb(0x1b7f8c));
    if (last > 0 && model_->links[last].from == own_pivot)
        draw_trail(canvas, theme, scene_->past, 0, theme.series[0], rgb(0x4a55b4));
    draw_trail(canvas, theme, scene_->past, last, rgb(0xffc266), rgb(0xc22f8a));

    for (std::size_t member = 0; member < scene_->fan.size(); ++member) {
        const Pose& pose = scene_->fan[member];
        if (std::isnan(pose.energy)) continue;
        const Ink ink = fan_ink(member);
        for (int arm = 0; arm <= last; ++arm) canvas.line(root(pose, arm), tip(pose, arm), theme.hairline(), ink);
    }

    if (scene_->small_angle) {
        draw_pendulum(canvas, theme, *scene_->small_angle, theme.faint, theme.faint);
        canvas.text({box_.right() - 0.5 * theme.em, box_.y + 3 * theme.em}, "grey: small-angle solution",
                    {theme.small(), theme.faint, {1, 0.5}});
    }
    if (scene_->twin)
        draw_pendulum(canvas, theme, *scene_->twin, mixed(twin_colour, theme.background, 0.35), twin_colour);
    draw_pendulum(canvas, theme, scene_->pose, theme.series[0], theme.series[1]);
    if (std::isnan(scene_->pose.energy)) {
        canvas.text(box_.at(0.5, 0.5), "The integration failed: dt is too long", {theme.em, theme.text, {0.5, 0.5}});
    }
    canvas.unclip();
}

}  // namespace pendula
