#include "host/cli/start.hpp"

#include "host/analysis/methods.hpp"
#include "host/error.hpp"

namespace pendula::cli {
namespace {

ChosenPendulum chosen_pixel(const Arguments& arguments) {
    const std::vector<int> index = arguments.whole_numbers(pixel_option, -1e9);
    Recipe recipe = arguments.recipe();
    Plan map;

    // Watching a pixel for longer or shorter must not change its steps.
    if (arguments.has(from_option.name) && arguments.changes.is_set("t-max")) {
        Arguments unchanged = arguments;
        unchanged.changes.unset("t-max");
        map = make_plan(unchanged.recipe());
        map = running_for(map, seconds(recipe, "t-max"));
    } else {
        map = make_plan(recipe);
    }
    const Pixel pixel{index[0], index[1]};
    return {plan_replay(map, pixel), recipe_of_pixel(map, pixel)};
}

}  // namespace

ChosenPendulum chosen_pendulum(const Arguments& arguments, const Method* method, double tolerance) {
    if (arguments.has(pixel_option.name)) {
        if (method != nullptr) throw InputError("--pixel replays the engines' own steps, so it takes no --method");
        return chosen_pixel(arguments);
    }
    for (const Parameter& each : parameters()) {
        if (each.group != Group::window || !arguments.changes.is_set(each.name)) continue;
        throw InputError("--{} describes a map, so it needs --pixel; a start is given with --theta1 and --theta2",
                         each.name);
    }
    Recipe recipe = arguments.recipe().with_selected_start();
    if (!recipe.is_set("t-max")) recipe.set("t-max", "10");
    return {plan_trace(recipe, method, tolerance), recipe};
}

bool is_of_one_run(const Parameter& each) {
    return each.group == Group::pendulum || each.group == Group::start || each.name == "t-max" || each.name == "dt";
}

std::string methods_help() {
    std::string text = "Methods:\n" + help_row("engine", "RK4 on unit vectors, as in maps; order 4");
    for (const Method& method : methods())
        text += help_row(method.name, fmt::format("{}; order {}", method.description, method.order));
    return text;
}

Recipe recipe_running_for(const Arguments& arguments, std::string_view t_max) {
    Recipe recipe = arguments.recipe().with_selected_start();
    if (!arguments.changes.is_set("t-max")) recipe.set("t-max", t_max);
    return recipe;
}

}  // namespace pendula::cli
