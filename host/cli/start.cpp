#include "host/cli/start.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/motion/methods.hpp"
#include "host/recipe/identity.hpp"
#include "host/tune/planner.hpp"

namespace pendula::cli {
namespace {

ChosenPendulum chosen_pixel(const Arguments& arguments) {
    const std::vector<int> index = arguments.whole_numbers(pixel_option, -1e9);
    const Recipe recipe = arguments.recipe();
    Plan map;
    Recipe stored;

    // Watching a pixel for longer or shorter must not change its steps.
    if (arguments.has(from_option.name) && arguments.changes.is_set("t-max")) {
        Arguments unchanged = arguments;
        unchanged.changes.unset("t-max");
        map = make_plan(unchanged.recipe());
        stored = map.recipe;
        map = running_for(map, seconds(recipe, "t-max"));
    } else {
        map = make_plan(recipe);
        stored = map.recipe;
    }
    const Pixel pixel{index[0], index[1]};
    ChosenPendulum chosen{plan_replay(map, pixel), recipe_of_pixel(map, pixel), stored};
    chosen.stored.set("select",
                      map.window.x.pixel_center(pixel.col).text() + "," + map.window.y.pixel_center(pixel.row).text());
    chosen.stored.unset("orbit");
    return chosen;
}

bool has_own_start(const Recipe& recipe) {
    return std::ranges::any_of(recipe.schema(),
                               [&](const Parameter& each) { return recipe.is_axis(each) && recipe.is_set(each.name); });
}

// A map's t_max is how long its pixels are waited for, and says nothing about how long one should be watched.
bool has_own_run_time(const Arguments& arguments) {
    const Recipe& base = arguments.base_recipe();
    const bool is_of_a_run = base.made_by.command.empty() || base.made_by.command == "trace";
    const bool names_a_start = has_own_start(base) || !base.is_auto("select");
    return arguments.has(from_option.name) && base.is_set("t-max") && !base.resolved && is_of_a_run &&
           (names_a_start || (base.is_auto("center") && base.is_auto("span")));
}

Recipe with_center_for_open_axes(Recipe recipe) {
    for (const AxisSetting& axis : axes_of(recipe)) {
        if (!recipe.is_set(axis.parameter->name)) recipe.set(axis.parameter->name, axis.center.text());
    }
    return recipe;
}

// The starts of a deep zoom differ by less than f64 keeps for long, so one of them is a deep zoom of a single pixel.
TracePlan plan_start(const Recipe& start, const Method* method, double tolerance) {
    constexpr double deep_span = 1e-6;  // of an axis's usual span
    const AxisSetting axis = axes_of(start)[0];
    const bool is_deep = axis.span.to_double() < deep_span * axis.parameter->axis.span;
    if (!is_deep || method != nullptr || !start.is_auto("dt") || !start.is_auto("precision"))
        return plan_trace(start, method, tolerance);

    Recipe pixel =
        start.only([](const Parameter& each) { return each.shapes_values() && each.group != Group::window; });
    pixel = pixel.with_start_selected();
    try {
        return plan_replay(
            make_plan(pixel.overridden_by({{"center", pixel.text("select")}, {"span", "1e-18"}, {"size", "1"}})), {});
    } catch (const InputError&) {  // as where an arm lingers at the top
        TracePlan plan = plan_trace(start);
        plan.warnings.emplace_back(
            "f64 cannot tell this start from its neighbours in the map for long; --pixel replays one");
        return plan;
    }
}

Recipe running_for(const Arguments& arguments, Recipe recipe, std::string_view t_max) {
    if (!arguments.changes.is_set("t-max")) t_max.empty() ? recipe.unset("t-max") : recipe.set("t-max", t_max);
    return recipe;
}

}  // namespace

Recipe start_of(const Arguments& arguments) {
    const Recipe base = with_center_for_open_axes(arguments.base_recipe().with_orbit_as_start().with_selected_start());
    Recipe recipe = base.overridden_by(arguments.changes);
    for (const Parameter& each : recipe.schema()) {  // another model has other axes, but the start carries over
        if (recipe.is_axis(each) && !recipe.is_set(each.name))
            recipe.set(each.name, (recipe.model().system == base.model().system ? base : recipe).text(each.name));
    }
    recipe.resolved.reset();
    return recipe;
}

ChosenPendulum chosen_pendulum(const Arguments& arguments, const Method* method, double tolerance) {
    if (arguments.has(pixel_option.name)) {
        if (method != nullptr) throw InputError("--pixel replays the engines' own steps, so it takes no --method");
        return chosen_pixel(arguments);
    }
    for (const Parameter& each : arguments.changes.schema()) {
        if ((each.group != Group::window && each.name != "shortcuts") || !arguments.changes.is_set(each.name)) continue;
        throw InputError("--{} describes a map, so it needs --pixel; a start is given with {}", each.name,
                         arguments.changes.model().is_typed() ? "--set" : "--theta1 and --theta2");
    }
    Recipe recipe = start_of(arguments);
    if (!has_own_run_time(arguments)) {
        recipe = running_for(arguments, recipe, trace_t_max);
        if (!arguments.changes.is_set("transient")) recipe.unset("transient");
    }
    if (lacks_start(arguments, recipe)) {
        if (arguments.has(from_option.name) || arguments.has(preset_option.name)) {
            throw InputError(
                "the pendulum at this map's centre hangs at rest; choose another with --pixel COL,ROW, or with "
                "a start such as --theta1 120");
        }
        set_classic_start(recipe);
    }
    return {plan_start(recipe, method, tolerance), recipe, recipe.with_start_selected()};
}

std::string start_text(const Recipe& recipe) {
    std::vector<std::string> values;
    for (const Parameter& each : recipe.schema()) {
        const bool is_telling = each.group == Group::start && recipe.has(each) && recipe.number(each.name) != 0;
        if (!is_telling && !recipe.is_axis(each)) continue;
        if (values.size() == 8) return "from " + join(values, ", ") + ", …";
        values.push_back(
            fmt::format("{} {:g}{}", each.name, recipe.number(each.name), each.kind == Kind::angle ? "°" : ""));
    }
    return "from " + join(values, ", ");
}

std::string methods_help() {
    std::string text = "Methods:\n" + help_row("engine", "RK4 on unit vectors, as in maps; order 4");
    for (const Method& method : methods())
        text += help_row(method.name, fmt::format("{}; order {}", method.description, method.order));
    return text;
}

Recipe pendulum_running_for(const Arguments& arguments, std::string_view t_max) {
    const auto is_kept = [](const Parameter& each) {
        return each.group == Group::pendulum || each.group == Group::numerics;
    };
    return running_for(arguments, start_of(arguments).only(is_kept), t_max);
}

Recipe start_running_for(const Arguments& arguments, std::string_view t_max) {
    return running_for(arguments, start_of(arguments).only(is_of_one_run), t_max);
}

bool lacks_start(const Arguments& arguments, const Recipe& recipe) {
    const Recipe& base = arguments.base_recipe();
    return !recipe.model().is_typed() && !arguments.reopens_figure() &&
           std::ranges::none_of(parameters(), [&](const Parameter& each) {
               if (each.group != Group::start || !recipe.has(each)) return false;
               const Precise value = recipe.numbers(each.name)[0].precise();
               return arguments.changes.is_set(each.name) || (base.is_axis(each) && base.is_set(each.name)) ||
                      (each.kind == Kind::angle ? value.wrapped() : value).to_double() != 0;
           });
}

void set_classic_start(Recipe& recipe) {
    recipe.set("theta1", "120");
    if (recipe.model().arms > 1) recipe.set("theta2", "-10");
}

}  // namespace pendula::cli
