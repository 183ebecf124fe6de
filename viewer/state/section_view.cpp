#include "viewer/state/section_view.hpp"

#include <fmt/format.h>

#include "host/cli/spelling.hpp"
#include "host/picture/section_picture.hpp"

namespace pendula::viewer {

namespace {

Recipe pendulum_alone(const Recipe& recipe) {
    return recipe.with_selected_start().only([](const Parameter& each) { return each.group == Group::pendulum; });
}

double potential_range(const Recipe& pendulum) {
    check_is_built_in(pendulum.model(), "a section");
    return pendulum.model().scales(make_setup(pendulum_of(pendulum))).potential_range;
}

}  // namespace

void SectionView::set_energy_share(double share) {
    energy_share_ = share;
    opened_.reset();
}

void SectionView::open(const Recipe& figure) {
    const auto option = [&](const Parameter& rule) {
        const auto found = figure.made_by.options.find(std::string(rule.name));
        return rule.checked(found != figure.made_by.options.end() ? found->second : rule.default_text);
    };
    const Recipe pendulum = pendulum_alone(figure);
    opened_ = {cli::options_of(pendulum), value_of_checked(option(section_energy)), std::stoi(option(section_orbits)),
               option(section_t_max)};
    if (potential_range(pendulum) > 0) energy_share_ = opened_->energy / potential_range(pendulum);
    computer_.cancel();
    computer_.take();
    drawing_.reset();
    shown_.clear();
}

void SectionView::show(const Recipe& recipe, Size size) {
    const Recipe pendulum = pendulum_alone(recipe);
    const std::string name = cli::options_of(pendulum);
    if (opened_ && opened_->pendulum != name) opened_.reset();
    const std::string wanted = fmt::format("{} {} {}x{}", name, energy_share_, size.width, size.height);
    if (std::exchange(shown_, wanted) == wanted) return;

    problem_.clear();
    computer_.submit(
        [pendulum, size, share = energy_share_, opened = opened_](const Control& control, const auto& publish) {
            const double energy = opened ? opened->energy : rounded(share * potential_range(pendulum), 3);
            for (const std::string& t_max :
                 opened ? std::vector{opened->t_max} : std::vector<std::string>{"150tau", "2000tau"}) {
                Recipe run = pendulum;
                run.set("t-max", t_max);
                auto section = std::make_shared<Section>(run, energy, opened ? opened->orbits : default_orbits);
                section->follow_orbits(control);
                publish({section, std::make_shared<const Image>(paint_section(*section, size, dark_theme(15))), run});
            }
        });
}

bool SectionView::has_drawn(const Recipe& recipe) const {
    return drawing_ && cli::options_of(pendulum_alone(drawing_->recipe)) == cli::options_of(pendulum_alone(recipe));
}

void SectionView::update() {
    for (Drawing& drawing : computer_.take()) drawing_ = std::move(drawing);
    if (const std::optional<std::string> error = computer_.take_error()) {
        problem_ = *error;
        drawing_.reset();
    }
}

}  // namespace pendula::viewer
