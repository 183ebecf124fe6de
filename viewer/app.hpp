// What the panels share: the explorer, the window, and the state of the interface itself.
#pragma once

#include <optional>
#include <string>

#include "host/picture/stage.hpp"
#include "viewer/screen.hpp"
#include "viewer/state/explorer.hpp"
#include "viewer/window.hpp"

namespace pendula::viewer {

struct MapGesture {
    enum class Kind : std::uint8_t { none, pressed, pan, box };
    Kind kind = Kind::none;
    Spot anchor;  // where it began; for a pan, how far it has been followed
    double last_wheel_time = -1;
};

struct ExportForm {
    bool is_open = false;
    std::string size, samples = "3", dpi = "auto", path;
    bool is_figure = false;
    bool is_of_section = false;
};

struct App {
    AppWindow& window;
    Explorer& explorer;

    double magnification = 1;  // of the interface, on top of the display's scale
    Theme theme = dark_theme(0);
    ScreenCanvas canvas;
    Textures textures;

    bool shows_panels = true, shows_help = false;
    bool has_plots_with_panels = true, has_plots_alone = false;
    bool& shows_plots() { return shows_panels ? has_plots_with_panels : has_plots_alone; }
    std::optional<bool> shows_controls;  // by default, when the window is wide enough
    Camera camera;
    MapGesture gesture;
    int dragged_arm = -1;
    ExportForm export_form;
    std::string edited_name, edited_text;  // of the control being typed in

    Box map_box, stage_box;  // as last drawn
    bool has_controls = false;
    std::string readout;  // of what is under the cursor
};

// One file each, in panels/.
void draw_toolbar(App& app, Box box);
void draw_controls(App& app, Box box);
void draw_map_pane(App& app, Box box);
void draw_section_pane(App& app, Box box);
void draw_pendulum_pane(App& app, Box pane);
void draw_status_line(App& app, Box box);
void draw_notice(App& app, Box over);
void draw_help(App& app);
void draw_export_dialog(App& app);
void open_export_dialog(App& app);

// Lays the panels out and draws them.
void draw_frame(App& app);

}  // namespace pendula::viewer
