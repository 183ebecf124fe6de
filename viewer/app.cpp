#include "viewer/app.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/draw/ticks.hpp"
#include "viewer/shortcuts.hpp"

namespace pendula::viewer {

std::string value_text(const MeasureEntry& measure, double value, double t_max) {
    if (std::isnan(value)) return "the integration failed";
    if (value == out_of_reach) return "cannot flip";
    if (std::isinf(value)) return fmt::format("no {} by {} s", measure.name, number_text(t_max, 4));
    if (measure.name == "flip") return fmt::format("flips at {} s", number_text(value, 5));
    return fmt::format("{} {} {}", measure.label, number_text(value, 4), measure.unit);
}

void draw_frame(App& app) {
    const double em = app.theme.em;
    app.textures.begin_frame();
    app.readout.clear();
    run_shortcuts(app);
    if (!app.window.dropped.empty()) app.explorer.open(app.window.dropped);

    const Size size = app.window.size();
    const Box all{0, 0, 1.0 * size.width, 1.0 * size.height};
    const double top = app.shows_panels ? std::round(2.5 * em) : 0;
    const double bottom = app.shows_panels ? std::round(1.7 * em) : 0;
    app.has_controls = app.shows_panels && app.shows_controls.value_or(all.width >= 64 * em);
    const double left = app.has_controls ? std::round(15.5 * em) : 0;
    const Box panes = all.inset(left, top, 0, bottom);
    const double right = std::round(panes.width * (app.shows_panels ? 0.375 : 0.46));
    const Box main = panes.inset(0, 0, right, 0);

    if (app.shows_panels) draw_toolbar(app, {0, 0, all.width, top});
    if (app.has_controls) draw_controls(app, {0, top, left, panes.height});
    app.shows_section ? draw_section_pane(app, main) : draw_map_pane(app, main);
    draw_pendulum_pane(app, panes.inset(main.width, 0, 0, 0));
    if (app.shows_panels) draw_status_line(app, {0, all.height - bottom, all.width, bottom});
    draw_notice(app, main);
    draw_export_dialog(app);
    draw_help(app);
}

}  // namespace pendula::viewer
