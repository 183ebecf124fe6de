#include "viewer/state/section_view.hpp"

#include <fmt/format.h>

#include "host/text.hpp"

namespace pendula::viewer {

void SectionView::show(const Recipe& recipe, Size size) {
    const Recipe pendulum =
        recipe.with_selected_start().only([](const Parameter& each) { return each.group == Group::pendulum; });
    const std::string wanted =
        fmt::format("{} {} {}x{}", join(pendulum.options(), " "), energy_share, size.width, size.height);
    if (std::exchange(shown_, wanted) != wanted) {
        problem_.clear();
        clicked.reset();
        computer_.submit([pendulum, size, share = energy_share](const Control& control, const auto& publish) {
            const double energy =
                std::stod(fmt::format("{:.3g}", share * pendulum.model().scales(make_setup(pendulum)).potential_range));
            for (const char* t_max : {"150tau", "2000tau"}) {
                Recipe run = pendulum;
                run.set("t-max", t_max);
                auto section = std::make_shared<Section>(run, energy, default_orbits);
                section->follow_orbits(control);
                publish({section, std::make_shared<const Image>(section->paint(size, dark_theme(15))), run});
            }
        });
    }
}

void SectionView::update() {
    for (Drawing& drawing : computer_.take()) drawing_ = std::move(drawing);
    if (const std::optional<std::string> error = computer_.take_error()) {
        problem_ = *error;
        drawing_.reset();
    }
}

}  // namespace pendula::viewer
