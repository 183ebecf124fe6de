// The help overlay and the export dialog.
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "viewer/shortcuts.hpp"

namespace pendula::viewer {
namespace {

// In the middle of the window, above all else, while `is_open`. Follow a true result with EndPopup.
bool begin_dialog(const char* title, bool& is_open) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (is_open && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5, 0.5});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {0.96F * screen.x, 0.94F * screen.y});
    return ImGui::BeginPopupModal(title, &is_open, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

void help_group(App& app, std::string_view group) {
    ImGui::TextColored(vec(Ink{app.theme.series[0]}), "%s", std::string(group).c_str());
    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.group != group) continue;
        ImGui::TextUnformatted(std::string(shortcut.keys).c_str());
        ImGui::SameLine(static_cast<float>(6 * app.theme.em));
        ImGui::TextDisabled("%s", std::string(shortcut.description).c_str());
    }
    ImGui::Spacing();
}

bool start_export(Explorer& explorer, const ExportForm& form) {
    if (form.is_of_section) return explorer.export_section(form.size, form.path);
    return explorer.export_map(
        {{"size", form.size}, {"samples", form.samples}, {"dpi", form.dpi}, {"figure", form.is_figure ? "on" : "off"}},
        form.path);
}

}  // namespace

void draw_help(App& app) {
    if (!begin_dialog("Keys and gestures", app.shows_help)) return;
    for (const auto& [upper, lower] : {std::pair{"Map", "Files"}, std::pair{"Pendulum", "Window"}}) {
        ImGui::BeginGroup();
        help_group(app, upper);
        help_group(app, lower);
        ImGui::EndGroup();
        if (ImGui::GetIO().DisplaySize.x > 52 * app.theme.em)
            ImGui::SameLine(0, static_cast<float>(1.5 * app.theme.em));
    }
    ImGui::EndPopup();
}

void open_export_dialog(App& app) {
    const Recipe& view = app.explorer.recipe();
    ExportForm& form = app.export_form;
    form.is_open = true;
    form.is_of_section = app.explorer.shows_section;
    form.size = form.is_of_section ? "3200"
                                   : view.overridden_by({{"size", std::to_string(4 * view.size().width)}}).text("size");
    form.path = (form.is_of_section ? "section" : view.text("measure")) + "-export.png";
}

void draw_export_dialog(App& app) {
    ExportForm& form = app.export_form;
    if (!begin_dialog(form.is_of_section ? "Export the section" : "Export the map", form.is_open)) return;
    const auto field = [&](const char* label, std::string& text, const char* hint) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(label);
        ImGui::SameLine(static_cast<float>(6.5 * app.theme.em));
        ImGui::SetNextItemWidth(static_cast<float>(23 * app.theme.em));
        if (ImGui::IsWindowAppearing() && &text == &form.size) ImGui::SetKeyboardFocusHere();
        ImGui::InputText(fmt::format("##{}", label).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll);
        tooltip(hint);
    };
    if (form.is_of_section) {
        field("Width", form.size, "Of the figure, in pixels");
        field("File", form.path, "A .png figure or a .csv table");
    } else {
        field("Size", form.size, "A width, which keeps the shape, or WxH");
        field("Samples", form.samples, "Antialiasing: N × N pendulums a pixel");
        field("File", form.path, "A .png picture, .npy values, a .toml recipe or a .zarr store");
        field("Dots an inch", form.dpi, "The print density stored in a PNG; auto stores none");
        ImGui::Checkbox("As a figure, with axes and a colour bar", &form.is_figure);
    }

    std::error_code error;
    const bool exists = std::filesystem::exists(form.path, error);
    ImGui::TextColored(vec(Ink{exists ? error_colour : app.theme.faint}),
                       exists ? "This file exists." : "It is written in the background while you go on.");
    ImGui::Spacing();
    const bool is_confirmed =
        ImGui::Button(exists ? "Replace###export" : "Export###export") || (!exists && was_pressed(ImGuiKey_Enter));
    if (is_confirmed && start_export(app.explorer, form)) form.is_open = false;
    ImGui::SameLine();
    if (ImGui::Button("Close")) form.is_open = false;
    if (app.explorer.exports.is_busy()) {
        ImGui::SameLine();
        if (ImGui::Button("Stop the running export")) app.explorer.exports.cancel();
    }
    ImGui::EndPopup();
}

}  // namespace pendula::viewer
