#include "viewer/app.hpp"

#include <cmath>

#include "viewer/shortcuts.hpp"

namespace pendula::viewer {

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
    app.explorer.shows_section ? draw_section_pane(app, main) : draw_map_pane(app, main);
    draw_pendulum_pane(app, panes.inset(main.width, 0, 0, 0));
    if (app.shows_panels) draw_status_line(app, {0, all.height - bottom, all.width, bottom});
    draw_notice(app, main);
    draw_export_dialog(app);
    draw_help(app);
}

}  // namespace pendula::viewer
