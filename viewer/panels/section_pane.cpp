#include <fmt/format.h>

#include <cmath>

#include "host/picture/plot.hpp"
#include "host/picture/section_picture.hpp"
#include "viewer/app.hpp"

namespace pendula::viewer {
namespace {

void energy_slider(App& app, Box box) {
    SectionView& view = app.explorer.section;
    const std::string label =
        view.drawing() ? fmt::format("Energy: {} J above rest", number_text(view.drawing()->section->energy()))
                       : "Energy";
    ImGui::SetCursorScreenPos(vec(box.at(0, 0)));
    ImGui::SetNextItemWidth(static_cast<float>(box.width));
    auto position = static_cast<float>(std::sqrt(view.energy_share()));  // gives the low energies room
    if (ImGui::SliderFloat("##energy", &position, 0.05F, 2, label.c_str(),
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        view.set_energy_share(position * position);
    }
    tooltip("Order gives way to chaos as the energy rises, and returns when it is very high");
}

}  // namespace

void draw_section_pane(App& app, Box box) {
    const double em = app.theme.em;
    const Panel panel("section", box);
    const Box inner = box.inset(std::round(4.4 * em), std::round(2 * em), std::round(1.2 * em), std::round(5.4 * em));
    SectionView& view = app.explorer.section;
    view.show(app.explorer.recipe(), inner.size());
    if (!view.problem().empty()) {
        ImGui::SetCursorScreenPos(vec(inner.at(0, 0.4)));
        ImGui::PushTextWrapPos(static_cast<float>(inner.right() - box.x));
        ImGui::TextDisabled("%s", in_viewers_words(view.problem()).c_str());
        return ImGui::PopTextWrapPos();
    }
    energy_slider(app, {inner.x, inner.bottom() + 3.2 * em, inner.width, 0});
    if (!view.drawing()) return;

    const Section& section = *view.drawing()->section;
    app.textures.draw(view.drawing()->image, inner, inner);
    draw_axes(app.canvas, app.theme, inner, section);
    app.canvas.text({inner.x, inner.y - em},
                    "Each dot: the inner arm swings up through θ₁ = 0. Click to watch an orbit.",
                    {app.theme.small(), app.theme.faint});

    if (const std::optional<Spot> marker = app.explorer.orbit_marker())
        app.canvas.mark(inner.at(marker->x, marker->y), em);
    mouse_area("orbits", inner);
    if (!ImGui::IsItemHovered()) return;
    const double degrees = section.degrees.value_at((mouse().x - inner.x) / inner.width);
    const double momentum = section.momenta.value_at((inner.bottom() - mouse().y) / inner.height);
    const std::optional<Coordinates> start = section.start_at(degrees, momentum);
    app.readout = fmt::format("θ₂ = {}°    p₂ = {} kg m²/s{}", number_text(degrees, 4), number_text(momentum, 4),
                              start ? "" : "    out of reach at this energy");
    if (start && ImGui::IsItemClicked()) app.explorer.show_orbit(*start);
}

}  // namespace pendula::viewer
