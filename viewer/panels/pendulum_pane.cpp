#include <fmt/format.h>

#include <cmath>

#include "host/base/text.hpp"
#include "host/picture/motion_plots.hpp"
#include "viewer/shortcuts.hpp"

namespace pendula::viewer {
namespace {

void follow_drag(App& app, const Stage& stage, const Scene& scene) {
    if (!scene.plan.model->is_planar) {
        if (!ImGui::IsItemActive()) return;
        app.camera.yaw -= ImGui::GetIO().MouseDelta.x / (10 * app.theme.em);
        app.camera.pitch = std::clamp(app.camera.pitch + ImGui::GetIO().MouseDelta.y / (10 * app.theme.em), -1.8, 1.2);
        return;
    }
    int nearest = -1;
    for (int arm = 0; arm < scene.plan.model->arms && ImGui::IsItemHovered(); ++arm) {
        const Spot tip = stage.tip(scene.pose, arm);
        if (std::hypot(tip.x - mouse().x, tip.y - mouse().y) < 1.4 * app.theme.em) nearest = arm;
    }
    if (ImGui::IsItemActivated()) app.dragged_arm = nearest;
    if (!ImGui::IsItemActive()) app.dragged_arm = -1;
    if (nearest >= 0 || app.dragged_arm >= 0) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (app.dragged_arm < 0 || app.dragged_arm >= scene.plan.model->arms || !ImGui::IsMousePosValid()) return;

    const Spot root = stage.root(scene.start, app.dragged_arm);
    if (ImGui::GetIO().MouseDragMaxDistanceSqr[0] > 0) {
        app.explorer.drag_arm(app.dragged_arm, std::atan2(mouse().x - root.x, mouse().y - root.y) * degrees_per_radian);
    }
}

void draw_readouts(App& app, Box box, const Scene& scene) {
    const Theme& theme = app.theme;
    const auto write = [&](double side, int line, const std::string& text, Rgb colour) {
        app.canvas.text(
            {box.x + 0.5 * theme.em + side * (box.width - theme.em), box.y + (0.8 + 1.05 * line) * theme.em}, text,
            {theme.small(), colour, {side, 0.5}});
    };
    write(0, 0, fmt::format("t = {:.3f} s", scene.time), theme.text);
    if (std::isnan(scene.pose.energy)) return;
    const int lines_an_arm = scene.plan.model->is_planar ? 1 : 2;
    for (int arm = 0; arm < scene.plan.model->arms; ++arm) {
        const ArmCoordinates at = scene.plan.model->arm_of(scene.pose.variables, arm);
        for (int line = 0; line < lines_an_arm; ++line) {
            const std::string angle = angle_text((line == 0 ? at.theta : at.phi) * degrees_per_radian);
            write(0, 1 + arm * lines_an_arm + line,
                  fmt::format("{}{} = {}", line == 0 ? "θ" : "φ", subscript(arm + 1), angle), theme.series.at(arm));
        }
    }
    if (!scene.plan.model->keeps_energy || scene.plan.model->is_typed()) return;
    const double grain = round_step(1e-5 * std::max(scene.plan.model->scales(scene.plan.setup).energy, 1e-200));
    const std::string energy =
        "E = " + number_text(std::round((scene.pose.energy - scene.rest_energy) / grain) * grain + 0.0, 7) +
        " J above rest";
    if (box.width < 17 * theme.em) return write(0, 1 + scene.plan.model->arms * lines_an_arm, energy, theme.text);
    write(1, 0, energy, theme.text);
    write(
        1, 1,
        (scene.plan.job.damped ? "change " : "drift ") + number_text(scene.pose.energy - scene.start.energy, 2) + " J",
        theme.faint);
}

void draw_timeline(App& app, Box box, const Scene& scene) {
    const Theme& theme = app.theme;
    Playback& playback = app.explorer.playback;
    const MeasureEntry& measure = measures().at(scene.plan.job.measure);
    const Box track = box.inset(0.8 * theme.em, 1.2 * theme.em, 0.8 * theme.em, 0);
    const auto spot_at = [&](double time) { return track.at(time / scene.t_max(), 0.5); };

    mouse_area("timeline", box);
    if (ImGui::IsItemActive() && ImGui::IsMousePosValid())
        playback.seek((mouse().x - track.x) / track.width * scene.t_max());
    app.canvas.line(spot_at(0), spot_at(scene.t_max()), 0.25 * theme.em, {mixed(theme.grid, theme.faint, 0.2)});
    app.canvas.line(spot_at(0), spot_at(playback.time), 0.25 * theme.em, {theme.series[0]});
    app.canvas.text({track.right(), box.y + 0.6 * theme.em}, number_text(scene.t_max(), 4) + " s",
                    {theme.small(), theme.faint, {1, 0.5}});

    if (const std::optional<Outcome> outcome = playback.outcome()) {
        const double value = outcome->values[0];
        const bool is_moment = measure.kind == ValueKind::event_time && outcome->status == Status::ok;
        const bool has_come = is_moment && scene.time >= value;
        app.canvas.text(
            {track.x, box.y + 0.6 * theme.em},
            outcome_text(*scene.plan.model, scene.plan.job, *outcome, measure.kind == ValueKind::state ? 3 : 5),
            {theme.small(), has_come ? theme.series[1] : theme.text});
        const Spot at = spot_at(is_moment ? value : 0);
        if (is_moment)
            app.canvas.line({at.x, at.y - 0.5 * theme.em}, {at.x, at.y + 0.5 * theme.em}, 0.17 * theme.em,
                            {theme.series[1]});
    }
    app.canvas.disc(spot_at(playback.time), 0.33 * theme.em, {theme.text});
}

void draw_transport(App& app, Box box) {
    const double em = app.theme.em;
    Playback& playback = app.explorer.playback;
    const Recipe& recipe = app.explorer.recipe();
    ImGui::SetCursorScreenPos(vec(Spot{box.x + 0.5 * em, box.y}));
    shortcut_button(app, playback.is_playing ? "Pause###play" : "Play###play", "Space", false, 3.4 * em);
    const auto make_room = [&](double width) {
        const bool has_room = ImGui::GetItemRectMax().x + (width + 0.5) * em < box.right();
        has_room ? ImGui::SameLine() : ImGui::SetCursorPosX(static_cast<float>(0.5 * em));
    };
    make_room(3.2);
    shortcut_button(app, "Reset", "R");
    make_room(2.8);
    shortcut_button(app, "Twin", "T", recipe.text("twin") != "none");
    make_room(2.4);
    shortcut_button(app, "Fan", "N", recipe.text("fan") != "0");
    make_room(2.8);
    shortcut_button(app, "Step", "→");
    make_room(4.5);
    auto doublings = static_cast<int>(std::lround(std::log2(playback.speed)));
    const std::string label =
        doublings < 0 ? fmt::format("speed 1/{}", 1 << -doublings) : fmt::format("speed {}×", 1 << doublings);
    ImGui::SetNextItemWidth(static_cast<float>(box.right() - 0.5 * em - ImGui::GetCursorScreenPos().x));
    if (ImGui::DragInt("##speed", &doublings, 0.06F, -6, 6, label.c_str(), ImGuiSliderFlags_NoInput))
        playback.speed = std::exp2(doublings);
    tooltip("Against real time: drag sideways  (↑ and ↓)");
}

void draw_plots(App& app, Box box, const Scene& scene) {
    const double first = std::max(0.0, scene.time - scene.plotted_seconds());
    const MotionPlots plots{app.canvas, app.theme, scene.plan, scene.past, {"", first, first + scene.plotted_seconds()},
                            true};
    const auto cell = [&](double left, double top, double width) {
        return Box{box.x + left * box.width, box.y + top * box.height, width * box.width, box.height / 2};
    };
    plots.angles(cell(0, 0, scene.twin ? 0.5 : 1));
    if (scene.twin) plots.separation_from(cell(0.5, 0, 0.5), scene.twin_past);
    plots.phase_plane(cell(0, 0.5, 0.5));
    plots.energy_change(cell(0.5, 0.5, 0.5), scene.start.energy);
}

}  // namespace

void draw_pendulum_pane(App& app, Box pane) {
    const double em = app.theme.em;
    const Panel panel("pendulum", pane);
    const Scene* scene = app.explorer.playback.scene();
    if (scene == nullptr) return;

    const Box box = pane.inset(0, 0.3 * em, 0.5 * em, 0.4 * em);
    const double timeline = 2.5 * em;
    const double transport = !app.shows_panels ? 0 : box.width > 22.3 * em ? 2 * em : 3.8 * em;  // in one row or two
    const bool has_plots = app.shows_plots() && box.height > 24 * em && box.width > 15 * em;
    const double plots =
        has_plots ? std::max(0.36 * box.height, box.height - timeline - transport - 1.1 * box.width) : 0;
    app.stage_box = box.inset(0, 0.5 * em, 0, timeline + transport + plots);

    const Stage stage(*scene, app.stage_box, app.camera);
    stage.draw(app.canvas, app.theme);
    draw_readouts(app, app.stage_box, *scene);
    mouse_area("stage", app.stage_box);
    follow_drag(app, stage, *scene);

    const double below = app.stage_box.bottom() + 0.2 * em;
    draw_timeline(app, {box.x, below, box.width, timeline - 0.2 * em}, *scene);
    if (app.shows_panels) draw_transport(app, {box.x, std::round(below + timeline), box.width, transport});
    if (has_plots) draw_plots(app, {box.x, box.bottom() - plots + 0.2 * em, box.width, plots}, *scene);
}

}  // namespace pendula::viewer
