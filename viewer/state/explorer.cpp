#include "viewer/state/explorer.hpp"

#include <algorithm>
#include <cmath>

#include "host/error.hpp"
#include "host/recipe_file.hpp"
#include "host/text.hpp"
#include "host/zoom/depth.hpp"
#include "viewer/state/navigation.hpp"

namespace pendula::viewer {
namespace {

constexpr std::size_t longest_history = 500;

std::array<Precise, 2> selected_point(const Recipe& recipe) {
    const std::vector<TypedNumber> values = recipe.numbers("select");
    return {values[0].precise(), values[1].precise()};
}

// There is always a selected pendulum, and a value given to an axis belongs to it.
Recipe with_selection(const Recipe& recipe) {
    if (recipe.text("axes") == "theta1,theta2" && recipe.is_auto("center"))
        return recipe.with_start_selected("120,-10");
    if (recipe.text("axes") == "theta1,omega1" && recipe.is_auto("center")) return recipe.with_start_selected("120,0");
    const Window window = make_window(recipe);
    return recipe.with_start_selected(window.x.center.text(30) + "," + window.y.center.text(30));
}

std::optional<Pixel> selected_pixel(const Recipe& recipe, const Window& window) {
    const auto [x, y] = selected_point(recipe);
    const double col = window.x.position_of(x) - 0.5, row = window.y.position_of(y) - 0.5;
    if (!Box{-0.5, -0.5, 1.0 * window.x.pixels, 1.0 * window.y.pixels}.holds({col, row})) return std::nullopt;
    if (std::fabs(std::remainder(col, 1)) + std::fabs(std::remainder(row, 1)) > 1e-5) return std::nullopt;
    return Pixel{static_cast<int>(std::lround(col)), static_cast<int>(std::lround(row))};
}

std::string command_line(std::string_view start, const Recipe& recipe, bool (*is_option)(const Parameter&)) {
    return std::string(trimmed(fmt::format("pendula {} {}", start, join(recipe.only(is_option).options(), " "))));
}

std::string staging_of(const Recipe& recipe) {
    return join(recipe.only([](const Parameter& each) { return each.group == Group::scene && each.name != "select"; })
                    .options(),
                " ");
}

}  // namespace

std::string in_viewers_words(std::string message) {
    for (const Parameter& each : parameters()) {
        const std::string option = fmt::format("--{}", each.name);
        for (std::size_t at = message.find(option); at != std::string::npos; at = message.find(option, at))
            message.replace(at, option.size(), each.symbol);
    }
    if (message.size() > 2 && std::islower(static_cast<unsigned char>(message[0])) != 0 &&
        std::isalpha(static_cast<unsigned char>(message[1])) != 0) {
        message[0] = static_cast<char>(std::toupper(message[0]));
    }
    return message;
}

Explorer::Explorer(const Recipe& recipe, const EngineChoice& choice, const Wake& wake, Print print)
    : map(warnings.watching(choice, wake), wake),
      playback(wake),
      section(wake),
      exports(warnings.watching(choice, wake), wake),
      print_(std::move(print)) {
    place_ = place_of(recipe);
    recipe_ = place_.timed(place_.asked);
    outline_ = outline_plan(recipe_);
    select(recipe_);
    playback.is_playing = !recipe.is_auto("select");
}

Explorer::Place Explorer::place_of(Recipe recipe) {
    if (!recipe.is_set("samples")) recipe.set("samples", "2");
    if (!recipe.is_set("measure")) recipe.set("measure", usual_measure(recipe.model()).name);
    return {with_selection(recipe), !recipe.is_set("t-max") || recipe.text("t-max") == t_max_for_depth(recipe)};
}

void Explorer::check(const Recipe& recipe) {
    const Place place = place_of(recipe);
    outline_plan(place.timed(place.asked));
    start_trace(place.asked);
}

Recipe Explorer::Place::timed(Recipe view) const {
    if (follows_depth) view.set("t-max", t_max_for_depth(view));
    return view;
}

template <class Command>
bool Explorer::attempt(const Command& command) {
    try {
        command();
        return true;
    } catch (const std::exception& error) {
        tell(error.what(), true);
        return false;
    }
}

void Explorer::tell(const std::string& text, bool is_error) {
    notice = {is_error ? in_viewers_words(text) : text, is_error, is_error ? 8.0 : 4.0};
}

void Explorer::update(double seconds) {
    notice.seconds_left -= seconds;
    map.update();
    const Scene* earlier = playback.scene();
    playback.update(seconds);
    if (const Scene* scene = playback.scene(); scene != earlier && !scene->warning.empty()) tell(scene->warning, true);
    section.update();
    for (const std::string& path : exports.update()) {
        print_(path);
        tell("Saved " + path);
    }
    for (const auto& error : {warnings.take(), map.take_error(), playback.take_error(), exports.take_error()}) {
        if (error) tell(*error, true);
    }
}

// Throws before it changes anything.
void Explorer::adopt(Place place, Size pane) {
    place.asked = with_selection(place.asked);
    Recipe view = place.timed(fitted(place.asked, pane));
    Plan outline = outline_plan(view);
    start_trace(view);  // the selected pendulum must be valid too

    const bool is_other_pendulum =
        view.text("select") != recipe_.text("select") || physics_key(view) != physics_key(recipe_) ||
        (!(place.follows_depth && place_.follows_depth) && view.text("t-max") != recipe_.text("t-max"));
    const bool is_restaged = staging_of(view) != staging_of(recipe_);
    if (!outline.warnings.empty() && outline.warnings != outline_.warnings) tell(outline.warnings.front(), true);
    place_ = std::move(place);
    recipe_ = std::move(view);
    outline_ = std::move(outline);
    map.show(recipe_);
    if (is_other_pendulum) {
        select(recipe_);
    } else if (is_restaged) {
        playback.restage(recipe_);
    }
}

// A point on a pixel's centre replays that pixel. Any other is a start of its own, though in a deep zoom it too
// needs the map's prefix.
void Explorer::select(const Recipe& view) {
    orbit_.reset();
    const std::optional<Pixel> pixel = selected_pixel(view, make_window(view));
    const PicturePtr picture = map.current();
    const auto known = picture && !picture->is_preview && picture->view == view_key(view) ? picture->plan : nullptr;
    playback.select(
        [view, pixel, known](const Control& control) {
            const auto [x, y] = selected_point(view);
            const Plan outline = outline_plan(view);
            const bool is_inside = Box{0, 0, 1.0 * view.size().width, 1.0 * view.size().height}.holds(
                {outline.window.x.position_of(x), outline.window.y.position_of(y)});
            if (!pixel && !(is_inside && wants_prefix(outline))) return plan_trace(view);
            const Plan plan = known ? *known : make_plan(view, control);
            return pixel ? plan_replay(plan, *pixel) : plan_point(plan, x, y);
        },
        view);
}

void Explorer::remember(const Place& place) {
    if (!earlier_.empty() && earlier_.back().asked == place.asked) return;
    if (earlier_.size() == longest_history) earlier_.erase(earlier_.begin());
    earlier_.push_back(place);
    later_.clear();
}

void Explorer::travel(int steps) {
    auto& from = steps < 0 ? earlier_ : later_;
    if (from.empty()) return;
    Place place = from.back();
    from.pop_back();
    (steps < 0 ? later_ : earlier_).push_back(place_);
    if (physics_key(place.asked) == physics_key(recipe_)) {
        place.asked = place.asked.overridden_by(
            recipe_.only([](const Parameter& each) { return each.group == Group::scene || each.name == "model"; }));
    }
    attempt([&] { adopt(place, recipe_.size()); });
}

void Explorer::resize(Size pane) {
    attempt([&] { adopt(place_, pane); });
}

Explorer::Place Explorer::with_changes(const Recipe& changes, const Recipe& base) const {
    Place place{base, place_.follows_depth};
    if (place.follows_depth) place.asked.unset("t-max");
    place.asked = place.asked.overridden_by(changes);
    if (changes.is_set("axes") && changes.text("axes") != base.text("axes")) {  // the selected pendulum stays
        const Recipe pendulum = base.with_selected_start();
        for (const Parameter& each : parameters()) {
            if (base.is_axis(each) || (place.asked.is_axis(each) && base.has(each)))
                place.asked.set(each.name, pendulum.text(each.name));
        }
    }
    place.follows_depth = !place.asked.is_set("t-max");
    return place;
}

void Explorer::change(std::string_view name, std::string_view text) {
    attempt([&] {
        Place place = place_;
        if (trimmed(text).empty() || (name == "t-max" && lowercase(trimmed(text)) == "auto")) {
            place.asked.unset(name);
            place.follows_depth = place.follows_depth || name == "t-max";
        } else {
            Recipe changes{{name, text}};
            if (name == "model" && !recipe_.measure().suits(changes.model()))
                changes.set("measure", usual_measure(changes.model()).name);
            place = with_changes(changes, name == "center" || name == "span" ? recipe_ : place_.asked);
        }
        const Place before = place_;
        adopt(place, recipe_.size());
        notice.seconds_left = notice.is_error && outline_.warnings.empty() ? 0 : notice.seconds_left;
        if (parameter(name).group != Group::scene) remember(before);
    });
}

bool Explorer::next_choice(std::string_view name) {
    const std::vector<std::string>& choices = parameter(name).choices;
    const auto now = static_cast<std::size_t>(std::ranges::find(choices, recipe_.text(name)) - choices.begin());
    for (std::size_t ahead = 1; ahead < choices.size(); ++ahead) {
        const Recipe changes{{name, choices[(now + ahead) % choices.size()]}};
        if (attempt([&] { adopt(with_changes(changes, place_.asked), recipe_.size()); })) return true;
    }
    return false;
}

void Explorer::next_measure() {
    if (next_choice("measure")) tell(std::string(recipe_.measure().label));
}

void Explorer::next_palette() {
    if (next_choice("palette")) tell("Palette " + recipe_.text("palette"));
}

void Explorer::load(const Recipe& recipe) {
    attempt([&] {
        const Place place = place_of(recipe);
        remember(place_);
        adopt(place, recipe_.size());
        select(place.timed(place.asked));  // in its own window, where the point may be a pixel
        playback.is_playing = !recipe.is_auto("select");
    });
}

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

void Explorer::zoom(Spot fixed, double factor) {
    attempt([&] { move_to(zoomed(recipe_, fixed, factor)); });
}

void Explorer::zoom_to(Box box) {
    remember(place_);
    attempt([&] { move_to(zoomed_to(recipe_, box)); });
}

void Explorer::pan(int right, int down) {
    if (right != 0 || down != 0) attempt([&] { move_to(panned(recipe_, right, down)); });
}

void Explorer::home() {
    remember(place_);
    Recipe whole = recipe_;
    for (const char* name : {"center", "span", "size"}) whole.unset(name);
    attempt([&] { move_to(whole); });
}

void Explorer::click(Pixel pixel) {
    attempt([&] {
        const auto& [x, y] = outline_.window;
        Recipe view = recipe_;
        view.set("select", point_text(outline_.window, x.pixel_center(pixel.col), y.pixel_center(pixel.row)));
        place_.asked.set("select", view.text("select"));
        recipe_ = view;
        select(view);
        playback.is_playing = true;
        const std::string measure =
            view.text("measure") == "flip" ? "trace" : "trace --measure " + view.text("measure");
        print_(command_line(
                   measure, view,
                   [](const Parameter& each) { return each.group != Group::picture && each.group != Group::scene; }) +
               fmt::format(" --pixel {},{}", pixel.col, pixel.row));
    });
}

void Explorer::drag_arm(int arm, double degrees) {
    playback.is_playing = false;
    playback.time = 0;
    attempt([&] {
        adopt(with_changes({{arm == 0 ? "theta1" : "theta2", fmt::format("{:.1f}", degrees)}}, place_.asked),
              recipe_.size());
    });
}

void Explorer::show_orbit(const Coordinates& start) {
    attempt([&] {
        Recipe orbit =
            recipe_.with_selected_start().only([](const Parameter& each) { return each.group == Group::pendulum; });
        orbit.set("theta2", fmt::format("{:.10g}rad", start[1].theta));
        orbit.set("omega1", fmt::format("{:.10g}", start[0].omega));
        orbit.set("omega2", fmt::format("{:.10g}", start[1].omega));
        orbit.set("t-max", "1000tau");
        playback.select([orbit](const Control&) { return plan_trace(orbit); }, recipe_);
        playback.is_playing = true;
        orbit_ = orbit;
        print_(command_line("trace", orbit, [](const Parameter&) { return true; }));
    });
}

std::optional<Spot> Explorer::marker() const {
    if (orbit_) return std::nullopt;
    const auto [x, y] = selected_point(recipe_);
    return Spot{outline_.window.x.position_of(x), outline_.window.y.position_of(y)};
}

std::string Explorer::setting(const Parameter& parameter) const {
    if (orbit_ && parameter.group == Group::start) return fmt::format("{:.6g}", orbit_->number(parameter.name));
    return (recipe_.is_axis(parameter) ? recipe_.with_selected_start() : recipe_).text(parameter.name);
}

std::string Explorer::map_command() const {
    Recipe view = recipe_;
    if (const PicturePtr picture = map.current(); picture && view.is_auto("range") && !palette_of(view).has_bands) {
        view.set("range", fmt::format("{},{}", picture->fitting_range.low, picture->fitting_range.high));
    }
    return command_line("map " + view.text("measure"), view,
                        [](const Parameter& each) { return each.group != Group::scene; });
}

void Explorer::save_section() {
    if (section.drawing()) exports.save_section(section.drawing()->section, section.drawing()->recipe);
}

std::string Explorer::section_command() const {
    if (!section.drawing()) return "";
    return command_line(fmt::format("section --energy {}", section.drawing()->section->energy()),
                        section.drawing()->recipe, [](const Parameter&) { return true; }) +
           " -o section.png";
}

void Explorer::save() {
    attempt([&] { exports.save_view(recipe_, map); });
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
