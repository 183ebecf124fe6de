// The line at the bottom, and notices.
#include <fmt/format.h>

#include "host/picture/ticks.hpp"
#include "viewer/app.hpp"

namespace pendula::viewer {
namespace {

std::string numerics_text(const Explorer& explorer) {
    const PicturePtr picture = explorer.map.current();
    const Draft& plan = picture ? *picture->draft : explorer.draft();
    const Engine& engine = *explorer.map.engine().engine;
    const std::string prefix =
        plan.shared_prefix ? fmt::format("prefix {} s  ·  ", number_text(plan.prefix_seconds(), 3)) : "";
    return fmt::format("{} ({})  ·  {}{}  ·  dt {} s", engine.backend(), engine.description(), prefix,
                       precision_name(plan.job.precision), step_text(plan.job));
}

std::string activity_text(const Explorer& explorer) {
    if (explorer.exports.is_busy())
        return fmt::format("exporting {:.0f} %", 100 * explorer.exports.progress(explorer.map));
    if (!explorer.map.is_busy()) return explorer.section.is_busy() ? "computing" : "done";
    const PicturePtr picture = explorer.map.current();
    const bool is_sharp = picture && picture->sharpness != Sharpness::coarse;
    return fmt::format("{} {:.0f} %", is_sharp ? "antialiasing" : "computing", 100 * explorer.map.progress());
}

}  // namespace

void draw_status_line(App& app, Box box) {
    const Theme& theme = app.theme;
    const Panel panel("status", box, {}, Panel::fixed);
    const Box line = box.inset(0.75 * theme.em, 0, 0.75 * theme.em, 0);
    const Explorer& explorer = app.explorer;
    if (explorer.exports.is_busy() || explorer.map.is_busy()) {
        const double share =
            explorer.exports.is_busy() ? explorer.exports.progress(explorer.map) : explorer.map.progress();
        app.canvas.fill({box.x, box.y, share * box.width, 2 * theme.hairline()}, {theme.series[0]});
    }

    const std::string left = !app.readout.empty() ? app.readout
                             : app.explorer.shows_section
                                 ? "Click a point to watch its orbit. The slider sets the energy."
                                 : "Click the map to watch a pendulum. Scroll to zoom, drag to pan.";
    const double free_width = line.width - app.canvas.text_width(left, theme.small()) - theme.em;
    app.canvas.text(line.at(0, 0.5), left, {theme.small(), app.readout.empty() ? theme.faint : theme.text});
    std::string right = numerics_text(explorer) + "  ·  " + activity_text(explorer);
    if (app.canvas.text_width(right, theme.small()) > free_width) right = activity_text(explorer);
    if (app.canvas.text_width(right, theme.small()) <= free_width)
        app.canvas.text(line.at(1, 0.5), right, {theme.small(), theme.faint, {1, 0.5}});
}

void draw_notice(App& app, Box over) {
    const Notice& notice = app.explorer.notice;
    if (notice.seconds_left <= 0) return;
    const auto em = static_cast<float>(app.theme.em);
    const auto wrap = static_cast<float>(std::max(0.75 * over.width, 12.0 * em));
    const ImVec2 size = ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, wrap);
    const ImVec2 at = vec(
        Spot{std::round(std::max<double>(em, over.at(0.5, 0).x + 1.6 * em - size.x / 2)), std::round(over.y + 2 * em)});
    const ImVec2 from{at.x - 0.8F * em, at.y - 0.5F * em}, to{at.x + size.x + 0.8F * em, at.y + size.y + 0.5F * em};
    const ImU32 colour = ImGui::GetColorU32(vec(Ink{notice.is_error ? error_colour : app.theme.text}));
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    list.AddRectFilled(from, to, ImGui::GetColorU32(ImGuiCol_PopupBg), 0.4F * em);
    list.AddRect(from, to, notice.is_error ? colour : ImGui::GetColorU32(ImGuiCol_Border), 0.4F * em);
    list.AddText(nullptr, 0, at, colour, notice.text.c_str(), nullptr, wrap);
}

}  // namespace pendula::viewer
