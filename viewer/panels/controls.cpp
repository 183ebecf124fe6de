// The settings, generated from the table of parameters.
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "host/base/text.hpp"
#include "viewer/app.hpp"

namespace pendula::viewer {
namespace {

void choice_control(App& app, const Parameter& parameter, const std::string& value) {
    if (parameter.is_switch()) {
        if (bool is_on = value == "on"; ImGui::Checkbox("##value", &is_on))
            app.explorer.change(parameter.name, is_on ? "on" : "off");
        return;
    }
    if (!ImGui::BeginCombo("##value", value.c_str())) return;
    close_on_escape();
    for (const std::string& choice : parameter.choices) {
        if (!app.explorer.recipe().offers(parameter, choice)) continue;
        if (ImGui::Selectable(choice.c_str(), choice == value)) app.explorer.change(parameter.name, choice);
    }
    ImGui::EndCombo();
}

// One list for each axis. Choosing the other axis's quantity swaps the two.
void axes_control(App& app, const Parameter& parameter, const std::string& value) {
    const float left = ImGui::GetCursorPosX();
    for (const std::size_t axis : {0U, 1U}) {
        std::vector<std::string> axes = split(value, ',');
        ImGui::SetCursorPosX(left);
        ImGui::SetNextItemWidth(-1);
        if (!ImGui::BeginCombo(axis == 0 ? "##across" : "##up", axes[axis].c_str(), ImGuiComboFlags_HeightLarge))
            continue;
        close_on_escape();
        for (const std::string& choice : parameter.axis_spellings) {
            const std::string name = split(choice, ':')[0];
            if (find_quantity(app.explorer.recipe().model(), name) == nullptr ||
                !ImGui::Selectable(choice.c_str(), choice == axes[axis]))
                continue;
            if (split(axes[1 - axis], ':')[0] == name) axes[1 - axis] = axes[axis];
            axes[axis] = choice;
            app.explorer.change("axes", join(axes, ","));
        }
        ImGui::EndCombo();
    }
}

// Takes effect on Enter, or on leaving the field.
void text_control(App& app, const Parameter& parameter, const std::string& value) {
    const bool was_edited = app.edited_name == parameter.name;
    std::string text = was_edited ? app.edited_text : value;
    ImGui::InputText("##value", &text, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemActive()) {
        app.edited_name = parameter.name;
        app.edited_text = text;
    } else if (ImGui::IsItemDeactivated()) {
        if (was_edited) app.edited_name.clear();
        if (ImGui::IsItemDeactivatedAfterEdit() && (was_edited ? text : app.edited_text) != value) {
            app.explorer.change(parameter.name, was_edited ? text : app.edited_text);
        }
    }
}

void control(App& app, const Parameter& parameter) {
    ImGui::PushID(&parameter);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(std::string(parameter.symbol).c_str());
    const bool is_axis = app.explorer.recipe().is_axis(parameter);
    tooltip(fmt::format("{}{}\n--{}; an empty field restores the default", parameter.help,
                        is_axis ? ", of the selected pendulum" : "", parameter.name));
    if (!parameter.unit.empty()) {
        ImGui::SameLine();
        ImGui::TextDisabled("%s", std::string(parameter.unit).c_str());
    }
    ImGui::SameLine(static_cast<float>(6.9 * app.theme.em));
    ImGui::SetNextItemWidth(-1);
    const std::string value = app.explorer.setting(parameter);
    (parameter.kind == Kind::choice ? choice_control
     : parameter.kind == Kind::axes ? axes_control
                                    : text_control)(app, parameter, value);
    if (value.size() > 14) tooltip(value);
    ImGui::PopID();
}

}  // namespace

void draw_controls(App& app, Box box) {
    const Panel panel("controls", box, {0.75 * app.theme.em, 0.3 * app.theme.em}, 0);
    for (const Group group : all_groups) {
        const bool is_everyday = group != Group::numerics && group != Group::scene && group != Group::window;
        if (!ImGui::CollapsingHeader(std::string(group_title(group)).c_str(),
                                     is_everyday ? ImGuiTreeNodeFlags_DefaultOpen : 0))
            continue;
        for (const Parameter& each : app.explorer.recipe().schema()) {
            const bool is_set_elsewhere = each.name == "size" || each.name == "select" || each.name == "orbit" ||
                                          each.name == "figure" || each.name == "dpi" ||
                                          (each.name == "flip" && app.explorer.recipe().model().arms == 1);
            if (each.group == group && app.explorer.recipe().has(each) && !is_set_elsewhere) control(app, each);
        }
        ImGui::Spacing();
    }
}

}  // namespace pendula::viewer
