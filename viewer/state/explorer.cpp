#include "viewer/state/explorer.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/spelling.hpp"
#include "host/recipe/identity.hpp"
#include "host/tune/planner.hpp"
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
    const Window window(axes_of(recipe));
    return recipe.with_start_selected(window.x.center.text(30) + "," + window.y.center.text(30));
}

std::optional<Pixel> selected_pixel(const Recipe& recipe, const Window& window) {
    const auto [x, y] = selected_point(recipe);
    const double col = window.x.position_of(x) - 0.5, row = window.y.position_of(y) - 0.5;
    if (!Box{-0.5, -0.5, 1.0 * window.x.pixels, 1.0 * window.y.pixels}.holds({col, row})) return std::nullopt;
    if (std::fabs(std::remainder(col, 1)) + std::fabs(std::remainder(row, 1)) > 1e-5) return std::nullopt;
    return Pixel{static_cast<int>(std::lround(col)), static_cast<int>(std::lround(row))};
}

// The run of the section's orbit that the recipe names.
Recipe orbit_run(const Recipe& view) {
    Recipe run = view.with_selected_start().with_orbit_as_start().only(
        [](const Parameter& each) { return each.group == Group::pendulum || each.group == Group::start; });
    if (std::isfinite(tau_of(run))) run.set("t-max", "1000tau");
    return run;
}

// A pitch has four digits, so a span has more than a pixel can show.
std::string span_text(const Recipe& view) {
    std::vector<std::string> sides = split(view.text("span"), ',');
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const double span = value_of_checked(sides[side]);
        if (span == rounded(span, 5)) continue;  // short, as if typed
        const double pixel = span / (side == 0 ? view.size().width : view.size().height);
        int digits = 2;
        while (std::fabs(rounded(span, digits) - span) > pixel) ++digits;
        sides[side] = rounded_text(span, digits);
    }
    return join(sides, ",");
}

// One setting, for a recipe with the model of this one.
Recipe change_to(const Recipe& recipe, std::string_view name, std::string_view text) {
    Recipe changes = recipe.blank();
    changes.set(name, text);
    return changes;
}

std::string staging_of(const Recipe& recipe) {
    return cli::options_of(recipe.only([](const Parameter& each) {
        return each.group == Group::scene && each.name != "select" && each.name != "orbit";
    }));
}

}  // namespace

std::string in_viewers_words(std::string message) {
    message = spelt(message, [](std::string_view name) {
        const Parameter* setting = find_parameter(name);
        return setting != nullptr ? std::string(setting->symbol) : cli::option_name(name);
    });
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
    draft_ = draft_plan(recipe_);
    select(recipe_);
    show_as_saved(recipe);
}

void Explorer::show_as_saved(const Recipe& recipe) {
    playback.is_playing = !recipe.is_auto("select") || !recipe.is_auto("orbit");
    if (recipe.made_by.command == "section") section.open(recipe);
    shows_section = recipe.made_by.command == "section";
    if (recipe.made_by.command == "fraction" || recipe.made_by.command == "compare")
        tell(fmt::format("This is the pendulum of a figure that only `pendula {}` draws", recipe.made_by.command));
}

Explorer::Place Explorer::place_of(Recipe recipe) {
    recipe = recipe.as_map();
    const std::optional<ValueRange> colours = resolved_of(recipe).range;
    if (!recipe.is_set("samples")) recipe.set("samples", "2");
    if (!recipe.is_set("measure")) recipe.set("measure", recipe.model().usual_measure().name);
    return {with_selection(recipe), !recipe.is_set("t-max") || recipe.text("t-max") == t_max_for_depth(recipe),
            colours};
}

void Explorer::check(const Recipe& recipe) {
    const Place place = place_of(recipe);
    draft_plan(place.timed(place.asked));
    make_setup(pendulum_of(place.asked.with_orbit_as_start().with_selected_start()));
}

Recipe Explorer::Place::timed(Recipe view) const {
    if (follows_depth) view.set("t-max", t_max_for_depth(view));
    return view;
}

bool Explorer::attempt(const std::function<void()>& command) {
    try {
        command();
        return true;
    } catch (const std::exception& error) {
        tell(message_of(error), true);
        return false;
    }
}

void Explorer::tell(const std::string& text, bool is_error) {
    notice = {is_error ? in_viewers_words(text) : text, is_error, is_error ? 8.0 : 4.0};
}

void Explorer::update(double seconds) {
    notice.seconds_left -= seconds;
    const PicturePtr shown = map.current();
    map.update();
    if (const PicturePtr picture = map.current();
        picture && picture->plan && (!shown || shown->plan != picture->plan)) {
        for (const std::string& warning : picture->plan->warnings) {
            if (!std::ranges::contains(draft_.warnings, warning)) tell(warning, true);  // the draft's have been told
        }
    }
    const Scene* earlier = playback.scene();
    playback.update(seconds);
    if (const Scene* scene = playback.scene(); scene != earlier && !scene->warning.empty()) tell(scene->warning, true);
    section.update();
    for (const std::string& path : exports.update(map)) {
        print_(path);
        tell("Saved " + path);
    }
    const std::optional<std::string> failure = exports.take_error();
    if (failure) export_failure = failure;
    for (const auto& error : {warnings.take(), map.take_error(), playback.take_error(), failure}) {
        if (error) tell(*error, true);
    }
}

// Throws before it changes anything.
void Explorer::adopt(Place place, Size pane) {
    place.asked = with_selection(place.asked);
    Recipe view = place.timed(fitted(place.asked, pane));
    if (place.colours) view = with_auto_range(view, *place.colours);
    Draft draft = draft_plan(view);
    make_setup(
        pendulum_of(view.with_orbit_as_start().with_selected_start()));  // the selected pendulum must be valid too

    const bool is_other_pendulum =
        view.text("select") != recipe_.text("select") || view.text("orbit") != recipe_.text("orbit") ||
        physics_key(view) != physics_key(recipe_) ||
        (!(place.follows_depth && place_.follows_depth) && view.text("t-max") != recipe_.text("t-max"));
    const bool is_restaged = staging_of(view) != staging_of(recipe_);
    if (!draft.warnings.empty() && draft.warnings != draft_.warnings) tell(draft.warnings.front(), true);
    place_ = std::move(place);
    recipe_ = std::move(view);
    draft_ = std::move(draft);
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
    if (!view.is_auto("orbit"))
        return playback.select([run = orbit_run(view)](const Control&) { return plan_trace(run); }, view);
    const std::optional<Pixel> pixel = selected_pixel(view, Window(axes_of(view)));
    const PicturePtr picture = map.current();
    const auto known = picture && picture->view == view_key(view) ? picture->plan : nullptr;
    playback.select(
        [view, pixel, known](const Control& control) {
            const auto [x, y] = selected_point(view);
            const Draft draft = draft_plan(view);
            const bool is_inside = Box{0, 0, 1.0 * view.size().width, 1.0 * view.size().height}.holds(
                {draft.window.x.position_of(x), draft.window.y.position_of(y)});
            if (!pixel && !(is_inside && draft.wants_prefix())) return plan_trace(view);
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
    if (const PicturePtr picture = map.current(); picture && picture->plan) place_.colours = picture->fitting_range;
    attempt([&] { adopt(place_, pane); });
}

Explorer::Place Explorer::with_changes(const Recipe& changes, const Recipe& base) const {
    Place place{base, place_.follows_depth};
    if (place.follows_depth) place.asked.unset("t-max");
    place.asked = place.asked.overridden_by(changes);
    const auto changes_the_motion = [&](const Parameter& each) {
        if (!changes.is_set(each.name)) return false;
        return each.group == Group::start ||
               (each.group == Group::pendulum && changes.text(each.name) != base.text(each.name));
    };
    if (!base.is_auto("orbit") && std::ranges::any_of(base.schema(), changes_the_motion))
        place.asked.set("orbit", "auto");
    if (changes.is_set("axes") && changes.text("axes") != base.text("axes")) {  // the selected pendulum stays
        const Recipe pendulum = base.with_selected_start();
        for (const Parameter& each : base.schema()) {
            if (base.is_axis(each) || (place.asked.is_axis(each) && base.has(each)))
                place.asked.set(each.name, pendulum.text(each.name));
        }
    }
    place.follows_depth = !place.asked.is_set("t-max");
    return place;
}

void Explorer::switch_model(std::string_view name) {
    const Recipe origin = model_switch_.origin_of(place_.asked);
    Recipe changes = change_to(recipe_, "model", name);
    if (!changes.model().offers(origin.measure())) changes.set("measure", changes.model().usual_measure().name);
    adopt(with_changes(changes, origin), recipe_.size());
    model_switch_.record(origin, place_.asked);
}

void Explorer::change(std::string_view name, std::string_view text) {
    attempt([&] {
        const Place before = place_;
        Place place{place_.asked, place_.follows_depth};
        if (trimmed(text).empty() || (name == "t-max" && lowercase(trimmed(text)) == "auto")) {
            place.asked.unset(name);
            place.follows_depth = place.follows_depth || name == "t-max";
            adopt(place, recipe_.size());
        } else if (name == "model") {
            switch_model(text);
        } else {
            adopt(with_changes(change_to(recipe_, name, text),
                               name == "center" || name == "span" ? recipe_ : place_.asked),
                  recipe_.size());
        }
        notice.seconds_left = notice.is_error && draft_.warnings.empty() ? 0 : notice.seconds_left;
        if (recipe_.parameter(name).group != Group::scene) remember(before);
    });
}

bool Explorer::next_choice(std::string_view name) {
    const std::vector<std::string> choices = recipe_.parameter(name).choices;
    const auto now = static_cast<std::size_t>(std::ranges::find(choices, recipe_.text(name)) - choices.begin());
    for (std::size_t ahead = 1; ahead < choices.size(); ++ahead) {
        const Recipe changes = change_to(recipe_, name, choices[(now + ahead) % choices.size()]);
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
        model_switch_.forget();
        show_as_saved(recipe);
    });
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
        const auto& [x, y] = draft_.window;
        Recipe view = recipe_;
        view.set("select", point_text(draft_.window, x.pixel_center(pixel.col), y.pixel_center(pixel.row)));
        if (!view.is_auto("orbit")) view.set("orbit", "auto");
        place_.asked = place_.asked.overridden_by(
            view.only([](const Parameter& each) { return each.name == "select" || each.name == "orbit"; }));
        recipe_ = view;
        select(view);
        playback.is_playing = true;
        const std::string measure = view.text("measure") == "flip" && view.is_default("measure")
                                        ? "trace"
                                        : "trace --measure " + view.text("measure");
        print_trace(measure, view, fmt::format(" --pixel {},{}", pixel.col, pixel.row));
    });
}

void Explorer::drag_arm(int arm, double degrees) {
    playback.is_playing = false;
    playback.time = 0;
    attempt([&] {
        adopt(with_changes({{recipe_.model().variables.at(arm).name, fmt::format("{:.1f}", degrees)}}, place_.asked),
              recipe_.size());
    });
}

void Explorer::show_orbit(const Coordinates& start) {
    attempt([&] {
        Place place = place_;
        place.asked.set("orbit", fmt::format("{:.10g}rad,{:.10g},{:.10g}", start[1], start[2], start[3]));
        adopt(place, recipe_.size());
        playback.is_playing = true;
        print_trace("trace", orbit_run(recipe_), "");
    });
}

std::optional<Spot> Explorer::marker() const {
    if (!recipe_.is_auto("orbit")) return std::nullopt;
    const auto [x, y] = selected_point(recipe_);
    return Spot{draft_.window.x.position_of(x), draft_.window.y.position_of(y)};
}

std::optional<Spot> Explorer::orbit_marker() const {
    if (recipe_.is_auto("orbit") || !section.drawing()) return std::nullopt;
    const std::vector<TypedNumber> orbit = recipe_.numbers("orbit");
    return section.drawing()->section->place_of(
        {0, orbit[0].value() / degrees_per_radian, orbit[1].value(), orbit[2].value()});
}

std::string Explorer::setting(const Parameter& parameter) const {
    if (!recipe_.is_auto("orbit") && parameter.group == Group::start)
        return rounded_text(recipe_.with_orbit_as_start().number(parameter.name), 6);
    if (parameter.name == "span" && !recipe_.is_auto("span")) return span_text(recipe_);
    return (recipe_.is_axis(parameter) ? recipe_.with_selected_start() : recipe_).text(parameter.name);
}

}  // namespace pendula::viewer
