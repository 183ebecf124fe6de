#include "host/recipe/presets.hpp"
#include "viewer/shortcuts.hpp"

namespace pendula::viewer {
namespace {

void presets_menu(App& app) {
    if (ImGui::Button("Presets")) ImGui::OpenPopup("presets");
    tooltip("Well-known pendulums, and places on the map");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + 4});
    if (!ImGui::BeginPopup("presets")) return;
    close_on_escape();
    for (const bool are_pendulums : {true, false}) {
        ImGui::TextDisabled(are_pendulums ? "Pendulums" : "Maps");
        for (const Preset& preset : presets()) {
            if (preset.recipe.is_auto("select") == are_pendulums) continue;
            if (ImGui::Selectable(std::string(preset.name).c_str())) app.explorer.load(preset.recipe);
            ImGui::SameLine(static_cast<float>(7 * app.theme.em));
            ImGui::TextDisabled("%s", std::string(preset.description).c_str());
        }
        if (are_pendulums) ImGui::Separator();
    }
    ImGui::EndPopup();
}

}  // namespace

void draw_toolbar(App& app, Box box) {
    const double em = app.theme.em;
    const Panel panel("toolbar", box, {0.75 * em, std::floor((box.height - ImGui::GetFrameHeight()) / 2)},
                      Panel::fixed);
    const bool is_wide = box.width > 50 * em;
    const auto next_group = [&] { ImGui::SameLine(0, static_cast<float>(is_wide ? 1.2 * em : 0.4 * em)); };

    shortcut_button(app, "Settings", "F2", app.has_controls);
    ImGui::SameLine();
    presets_menu(app);
    next_group();
    for (const int steps : {-1, 1}) {
        ImGui::BeginDisabled(!app.explorer.can_travel(steps));
        shortcut_button(app, steps < 0 ? "←" : "→", steps < 0 ? "Alt+←" : "Alt+→");
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    shortcut_button(app, "Home", "H");
    next_group();
    if (is_wide) {
        shortcut_button(app, "Measure", "M");
        ImGui::SameLine();
    }
    shortcut_button(app, "Section", "S", app.explorer.shows_section);
    next_group();
    shortcut_button(app, "Save", "Ctrl+S");
    ImGui::SameLine();
    if (is_wide) {
        shortcut_button(app, "Export…", "Ctrl+E");
        ImGui::SameLine();
        shortcut_button(app, "Copy command", "Ctrl+C");
        ImGui::SameLine(static_cast<float>(box.width - 4.25 * em));
    }
    shortcut_button(app, "Help", "F1", app.shows_help, is_wide ? 3.5 * em : 0);
}

}  // namespace pendula::viewer
