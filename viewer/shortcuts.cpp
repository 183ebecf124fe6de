#include "viewer/shortcuts.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>

namespace pendula::viewer {
namespace {

void zoom_by(App& app, double factor) {
    app.explorer.begin_gesture();
    app.explorer.zoom({app.map_box.width / 2, app.map_box.height / 2}, factor);
}

void toggle(App& app, const char* name, const char* off, const char* on) {
    app.explorer.change(name, app.explorer.recipe().text(name) == off ? on : off);
}

void copy_command(App& app) {
    app.window.copy(app.explorer.command());
    app.explorer.tell("Copied the command for this view");
}

void magnify(App& app, double factor) {
    app.magnification = std::clamp(app.magnification * factor, 0.64, 3.06);
}

void escape(App& app) {
    if (!std::exchange(app.shows_help, false) && !std::exchange(app.export_form.is_open, false)) {
        app.window.set_full_screen(false);
        app.shows_panels = true;
    }
}

void toggle_panels(App& app) {
    app.shows_panels = !app.shows_panels;
    if (!app.shows_panels) app.explorer.tell("Tab brings the panels back");
}

// What changes the map also brings it back into view.
void perform(App& app, const Shortcut& shortcut) {
    if (shortcut.group == "Map" && shortcut.keys != "S") app.explorer.shows_section = false;
    shortcut.action(app);
}

}  // namespace

const std::vector<Shortcut>& shortcuts() {
    constexpr int ctrl = GLFW_MOD_CONTROL;
    constexpr int alt = GLFW_MOD_ALT;
    // clang-format off
    static const std::vector<Shortcut> table{
        {"Map", "Click", "Watch that pixel’s pendulum"},
        {"Map", "Wheel", "Zoom about the cursor"},
        {"Map", "Drag", "Pan"},
        {"Map", "Shift+drag", "Zoom to a box; or drag with the right button"},
        {"Map", "+", "Zoom in", '=', 0, [](App& app) { zoom_by(app, 2); }, true},
        {"Map", "−", "Zoom out", '-', 0, [](App& app) { zoom_by(app, 0.5); }, true},
        {"Map", "Alt+←", "Back", GLFW_KEY_LEFT, alt, [](App& app) { app.explorer.travel(-1); }},
        {"Map", "Alt+→", "Forward", GLFW_KEY_RIGHT, alt, [](App& app) { app.explorer.travel(1); }},
        {"Map", "H", "Home: the whole map", 'H', 0, [](App& app) { app.explorer.home(); }},
        {"Map", "M", "Next measure", 'M', 0, [](App& app) { app.explorer.next_measure(); }},
        {"Map", "C", "Next palette", 'C', 0, [](App& app) { app.explorer.next_palette(); }},
        {"Map", "S", "Switch between the map and the Poincaré section", 'S', 0, [](App& app) { app.explorer.shows_section = !app.explorer.shows_section; }},

        {"Pendulum", "Drag a bob", "Set the start; in 3-D, turn the camera"},
        {"Pendulum", "Space", "Play or pause", ' ', 0, [](App& app) { app.explorer.playback.toggle_pause(); }},
        {"Pendulum", "R", "Reset to the start", 'R', 0, [](App& app) { app.explorer.playback.seek(0); }},
        {"Pendulum", "→", "One step on", GLFW_KEY_RIGHT, 0, [](App& app) { app.explorer.playback.step(1); }, true},
        {"Pendulum", "←", "One step back", GLFW_KEY_LEFT, 0, [](App& app) { app.explorer.playback.step(-1); }, true},
        {"Pendulum", "↑", "Faster", GLFW_KEY_UP, 0, [](App& app) { app.explorer.playback.change_speed(2); }},
        {"Pendulum", "↓", "Slower", GLFW_KEY_DOWN, 0, [](App& app) { app.explorer.playback.change_speed(0.5); }},
        {"Pendulum", "T", "A twin that starts a little apart", 'T', 0, [](App& app) { toggle(app, "twin", "none", "theta1"); }},
        {"Pendulum", "N", "A fan of neighbours", 'N', 0, [](App& app) { toggle(app, "fan", "0", "200"); }},
        {"Pendulum", "P", "Show or hide the plots", 'P', 0, [](App& app) { app.shows_plots() = !app.shows_plots(); }},

        {"Files", "Ctrl+S", "Save the view as a new PNG, with its recipe", 'S', ctrl, [](App& app) { app.explorer.save(); }},
        {"Files", "Ctrl+E", "Export the map or the section at any size", 'E', ctrl, open_export_dialog},
        {"Files", "Ctrl+T", "Save the trajectory as CSV", 'T', ctrl, [](App& app) { app.explorer.export_trajectory(); }},
        {"Files", "Ctrl+C", "Copy the view as a command", 'C', ctrl, copy_command},
        {"Files", "Drop files", "Open PNGs or recipes"},
        {"Files", "PageDown", "Next open file", GLFW_KEY_PAGE_DOWN, 0, [](App& app) { app.explorer.turn_page(1); }},
        {"Files", "PageUp", "Previous open file", GLFW_KEY_PAGE_UP, 0, [](App& app) { app.explorer.turn_page(-1); }},

        {"Window", "F1", "This help", GLFW_KEY_F1, 0, [](App& app) { app.shows_help = !app.shows_help; }},
        {"Window", "F2", "Show or hide the settings", GLFW_KEY_F2, 0, [](App& app) { app.shows_controls = !app.has_controls; }},
        {"Window", "Tab", "Show or hide all panels", GLFW_KEY_TAB, 0, toggle_panels},
        {"Window", "F11", "Full screen", GLFW_KEY_F11, 0, [](App& app) { app.window.set_full_screen(!app.window.is_full_screen()); }},
        {"Window", "Ctrl++", "Larger interface, for a projector", '=', ctrl, [](App& app) { magnify(app, 1.25); }},
        {"Window", "Ctrl+−", "Smaller interface", '-', ctrl, [](App& app) { magnify(app, 0.8); }},
        {"Window", "Esc", "Close a dialog, or leave full screen", GLFW_KEY_ESCAPE, 0, escape},
        {"Window", "Ctrl+Q", "Quit", 'Q', ctrl, [](App& app) { app.window.close(); }},
    };
    // clang-format on
    return table;
}

void run_shortcuts(App& app) {
    for (const KeyPress& press : app.window.keys) {
        const bool is_typing = ImGui::GetIO().WantTextInput || app.export_form.is_open;
        if (is_typing && (press.key != GLFW_KEY_ESCAPE || !app.export_form.is_open)) continue;
        for (const Shortcut& shortcut : shortcuts()) {
            const bool matches = shortcut.key == press.key &&
                                 shortcut.modifiers == (press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT));
            if (matches && (shortcut.repeats || !press.is_repeat)) perform(app, shortcut);
        }
    }
}

void shortcut_button(App& app, const char* label, std::string_view keys, bool is_lit, double width) {
    const Shortcut& shortcut = *std::ranges::find(shortcuts(), keys, &Shortcut::keys);
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(is_lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    const bool is_pressed = ImGui::Button(label, {static_cast<float>(width), 0});
    ImGui::PopStyleColor();
    tooltip(fmt::format("{}  ({})", shortcut.description, keys));
    if (is_pressed) perform(app, shortcut);
}

}  // namespace pendula::viewer
