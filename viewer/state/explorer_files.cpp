// The explorer's ways in and out: files to step through, saves and exports, and commands.
#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/spelling.hpp"
#include "host/files/load_recipe.hpp"
#include "host/picture/figure.hpp"
#include "host/recipe/identity.hpp"
#include "viewer/state/explorer.hpp"

namespace pendula::viewer {
namespace {

std::string command_line(std::string_view start, const Recipe& recipe, bool (*is_option)(const Parameter&)) {
    return std::string(trimmed(fmt::format("pendula {} {}", start, cli::options_of(recipe.only(is_option)))));
}

}  // namespace

void Explorer::list_files(std::vector<std::filesystem::path> files, const Recipe& overrides) {
    files_ = std::move(files);
    overrides_ = overrides;
    page_ = 0;
}

void Explorer::open(std::vector<std::filesystem::path> files) {
    list_files(std::move(files), {});
    turn_page(0);
}

void Explorer::turn_page(int pages) {
    const auto count = static_cast<int>(files_.size());
    if (count == 0) return tell("Open several files, by argument or by dropping them here, to step through them");
    page_ = (page_ + pages + count) % count;
    tell(fmt::format("{} ({} of {})", files_[page_].filename().string(), page_ + 1, count));
    attempt([&] { load(load_recipe(files_[page_]).overridden_by(overrides_)); });
}

void Explorer::print_trace(const std::string& start, const Recipe& recipe, const std::string& end) {
    const auto is_option = [](const Parameter& each) {
        return each.group != Group::picture && each.group != Group::scene;
    };
    print_(command_line(start, recipe, is_option) + end);
}

std::string Explorer::command() const {
    if (shows_section) {
        if (!section.drawing()) return "";
        const Section& shown = *section.drawing()->section;
        const std::string orbits =
            std::ssize(shown.passages) == default_orbits ? "" : fmt::format(" --orbits {}", shown.passages.size());
        return command_line(fmt::format("section --energy {}{}", shown.energy(), orbits), section.drawing()->recipe,
                            [](const Parameter&) { return true; }) +
               " -o section.png";
    }
    Recipe view = recipe_;
    if (const PicturePtr picture = map.current();
        picture && view.is_auto("range") && !picture_of(view).palette->has_bands) {
        view.set("range", fmt::format("{},{}", picture->fitting_range.low, picture->fitting_range.high));
    }
    return command_line("map " + view.text("measure"), view,
                        [](const Parameter& each) { return each.group != Group::scene; });
}

// Its recipe is one that `pendula section` would write, with the map behind it and the pendulum on screen besides.
void Explorer::queue_section(std::string_view width, const std::filesystem::path& path,
                             OutputFile::IfExists if_exists) {
    if (!section.drawing() || !section.has_drawn(recipe_)) throw InputError("there is no section to save yet");
    const SectionView::Drawing& drawing = *section.drawing();
    const std::string pixels = figure_width.checked(width);
    Recipe figure =
        draft_.recipe.overridden_by(recipe_.only([](const Parameter& each) { return each.group == Group::scene; }));
    if (const PicturePtr picture = map.current()) figure = with_auto_range(figure, picture->fitting_range);
    figure.made_by = {"section",
                      {{"dt", "auto"},
                       {"energy", fmt::format("{}", drawing.section->energy())},
                       {"orbits", std::to_string(drawing.section->passages.size())},
                       {"t-max", drawing.recipe.text("t-max")},
                       {"width", pixels}}};
    exports.export_section(drawing, figure, std::stoi(pixels), path, if_exists);
}

void Explorer::save() {
    if (!shows_section) return exports.save_view(recipe_);
    const double energy = section.drawing() ? section.drawing()->section->energy() : 0;
    attempt([&] {
        queue_section(figure_width.default_text, fmt::format("section-{}J.png", energy),
                      OutputFile::IfExists::pick_new_name);
    });
}

bool Explorer::export_section(std::string_view width, const std::filesystem::path& path) {
    return attempt([&] { queue_section(width, path, OutputFile::IfExists::replace); });
}

bool Explorer::export_map(std::initializer_list<std::pair<std::string_view, std::string_view>> changes,
                          const std::filesystem::path& path) {
    return attempt(
        [&] { exports.export_map(recipe_.overridden_by(changes), map, path, OutputFile::IfExists::replace); });
}

void Explorer::export_trajectory() {
    if (playback.scene() != nullptr) exports.export_trajectory(playback.scene()->plan);
}

}  // namespace pendula::viewer
