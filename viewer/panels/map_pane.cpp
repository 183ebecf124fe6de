#include <fmt/format.h>

#include <cmath>

#include "host/picture/plot.hpp"
#include "viewer/app.hpp"

namespace pendula::viewer {
namespace {

Box between(Spot a, Spot b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::fabs(a.x - b.x), std::fabs(a.y - b.y)};
}

Pixel pixel_under(Spot position) {
    return {static_cast<int>(std::floor(position.x)), static_cast<int>(std::floor(position.y))};
}

// `at` is the cursor, in pixels of the map.
void follow_wheel(App& app, Spot at) {
    const double notches = ImGui::GetIO().MouseWheel;
    if (notches == 0) return;
    if (ImGui::GetTime() - std::exchange(app.gesture.last_wheel_time, ImGui::GetTime()) > 0.6)
        app.explorer.begin_gesture();
    app.explorer.zoom({at.x + 0.5, at.y + 0.5}, std::pow(1.3, std::clamp(notches, -8.0, 8.0)));
}

void follow_buttons(App& app, Spot at) {
    using enum MapGesture::Kind;
    auto& [kind, anchor, last_wheel_time] = app.gesture;
    if (ImGui::IsItemActivated()) {
        kind = ImGui::GetIO().KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Right) ? box : pressed;
        anchor = at;
    }
    if (kind == none || !ImGui::IsMousePosValid()) return;

    const double slack = app.theme.em / 4;  // that a hand may move in a click
    if (kind == pressed && std::hypot(at.x - anchor.x, at.y - anchor.y) > slack) {
        kind = pan;
        app.explorer.begin_gesture();
    }
    if (kind == pan) {
        const Pixel moved = pixel_under({at.x - anchor.x, at.y - anchor.y});
        app.explorer.pan(moved.col, moved.row);
        anchor = {anchor.x + moved.col, anchor.y + moved.row};
    }
    if (ImGui::IsItemActive()) return;

    const Box chosen = between(anchor, at);
    if (kind == pressed) app.explorer.click(pixel_under(anchor));
    if (kind == box && std::min(chosen.width, chosen.height) > slack) app.explorer.zoom_to(chosen);
    kind = none;
}

std::string readout_at(const Explorer& explorer, Pixel pixel) {
    const Draft& plan = explorer.draft();
    const auto coordinate = [](const Axis& axis, int index) {
        return fmt::format("{} = {}{}{}", axis.parameter->symbol, coordinate_text(axis, axis.pixel_center(index)),
                           axis.is_angle() ? "" : " ", axis.parameter->unit);
    };
    std::string text = coordinate(plan.window.x, pixel.col) + "    " + coordinate(plan.window.y, pixel.row);
    if (const std::optional<Outcome> outcome = explorer.map.outcome_at(pixel)) {
        const PicturePtr picture = explorer.map.current();
        const bool is_exact = picture && picture->sharpness != Sharpness::coarse;
        text += (is_exact ? "    " : "    nearby: ") +
                outcome_text(*plan.settings.model, plan.job, *outcome, is_exact ? 5 : 2);
    }
    return text;
}

// Each picture goes where its own window lies now, so a move shows at once.
void draw_pictures(App& app, Box inner) {
    const Draft& plan = app.explorer.draft();
    for (const Layer& layer : app.explorer.map.painting().layers) {
        const Draft& old = *layer.picture->draft;
        const Box place = old.recipe.text("axes") == plan.recipe.text("axes") ? placement(old.window, plan.window)
                                                                              : Box{0, 0, inner.width, inner.height};
        app.textures.draw(layer.image, {inner.x + place.x, inner.y + place.y, place.width, place.height}, inner);
    }
}

void draw_overlays(App& app, Box inner) {
    const double em = app.theme.em;
    app.canvas.clip(inner);
    if (const std::optional<Spot> marker = app.explorer.marker();
        marker && inner.holds({inner.x + marker->x, inner.y + marker->y})) {
        const Spot at{inner.x + marker->x, inner.y + marker->y};
        app.canvas.mark(at, em);
    }
    if (const PicturePtr picture = app.explorer.map.current(); picture && picture->sharpness != Sharpness::coarse) {
        const std::string remark = in_viewers_words(picture->counts.remark(*picture->draft));
        if (!remark.empty())
            app.canvas.fill(inner.inset(0, inner.height - 1.7 * em, 0, 0), {app.theme.background, 0.8});
        app.canvas.text({inner.x + 0.6 * em, inner.bottom() - 0.85 * em}, remark, {app.theme.small(), app.theme.text});
    }
    if (app.gesture.kind == MapGesture::Kind::box) {
        const Box box = between({inner.x + app.gesture.anchor.x, inner.y + app.gesture.anchor.y}, mouse());
        app.canvas.fill(box, {rgb(0xffffff), 0.15});
        app.canvas.stroke(std::array{box.at(0, 0), box.at(1, 0), box.at(1, 1), box.at(0, 1), box.at(0, 0)},
                          1.5 * app.theme.hairline(), {rgb(0xffffff)});
    }
    app.canvas.unclip();
}

}  // namespace

void draw_map_pane(App& app, Box box) {
    const double em = app.theme.em;
    const Panel panel("map", box);
    Box inner = box.inset(std::round(4.8 * em), std::round(0.8 * em), std::round(1.2 * em), std::round(6.6 * em));
    if (const double spare = inner.height - inner.width; spare > 0) {  // a tall map would only repeat its angles
        inner = {inner.x, inner.y + std::floor(spare / 2), inner.width, inner.width};
    }
    if (inner.width != app.map_box.width || inner.height != app.map_box.height) app.explorer.resize(inner.size());
    app.map_box = inner;

    mouse_area("picture", inner);
    const Spot at{std::floor(mouse().x) - inner.x, std::floor(mouse().y) - inner.y};
    if (ImGui::IsItemHovered()) follow_wheel(app, at);
    follow_buttons(app, at);
    if (ImGui::IsItemHovered()) app.readout = readout_at(app.explorer, pixel_under(at));

    draw_pictures(app, inner);
    draw_overlays(app, inner);
    draw_axes(app.canvas, app.theme, inner, app.explorer.draft().window);
    if (const Painting& painting = app.explorer.map.painting(); painting.newest) {
        draw_colour_bar(app.canvas, app.theme, {inner.x, inner.bottom() + 3 * em, inner.width, 0},
                        *painting.newest->draft, *painting.colours, painting.newest->counts.rare_statuses());
    }
}

}  // namespace pendula::viewer
