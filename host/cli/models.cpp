// pendula models
#include <fmt/format.h>

#include <algorithm>

#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/files/load_recipe.hpp"
#include "host/plan/job.hpp"
#include "host/system/formula_text.hpp"
#include "host/system/system.hpp"
#include "host/system/typed_models.hpp"
#include "kernels/cpu/target.hpp"
#include "kernels/typed/evaluator.hpp"
#include "kernels/typed/kernel.hpp"

namespace pendula::cli {
namespace {

void list_models() {
    std::string text = "Built-in models, for --model:\n";
    for (const ModelEntry& each : models()) text += help_row(each.name, each.description);
    text += "\nShipped systems, for --model too. `pendula models NAME` prints one to start from:\n";
    for (const ShippedSystem& each : shipped_systems()) text += help_row(each.name, find_model(each.name)->description);
    print(text);
}

std::string row_unless_empty(std::string_view term, const std::vector<std::string>& items) {
    return items.empty() ? "" : help_row(term, join(items, ", "));
}

std::string quantity_rows(const ModelEntry& model) {
    std::array<std::vector<std::string>, 2> lists;
    for (const Parameter& each : quantities_of(model)) {
        const std::string value = fmt::format("{:.10g}", value_of_checked(each.default_text));
        lists.at(each.group == Group::start ? 0 : 1)
            .push_back(fmt::format("{}={}{}", each.plain_name(), value, each.kind == Kind::angle ? "°" : ""));
    }
    const std::vector<std::string> offered =
        names_of(measures() | std::views::filter([&](const MeasureEntry& each) { return model.offers(each); }));
    return row_unless_empty("start", lists[0]) + row_unless_empty("parameters", lists[1]) +
           row_unless_empty("measures", offered);
}

std::string equation_rows(const System& system) {
    std::string text;
    const auto name_of = [&](std::size_t variable) { return system.variables[variable].name; };
    if (!system.mechanical) {
        for (std::size_t i = 0; const std::string& slope : formula_texts(system.formulas.slopes, system))
            text += help_row(fmt::format("dot({}) =", name_of(i++)), slope);
        return text;
    }
    text = help_row("equations", "M a = f, with the accelerations a and the symmetric mass matrix M");
    const std::vector<std::string> mass = formula_texts(system.mechanical->mass_rows, system),
                                   pushes = formula_texts(system.mechanical->pushes, system);
    for (std::size_t row = 0, at = 0; row < pushes.size(); ++row) {
        for (std::size_t col = 0; col <= row; ++col, ++at) {
            if (mass[at] != "0") text += help_row(fmt::format("M[{}, {}] =", name_of(row), name_of(col)), mass[at]);
        }
    }
    for (std::size_t row = 0; row < pushes.size(); ++row)
        text += help_row(fmt::format("f[{}] =", name_of(row)), pushes[row]);
    return text;
}

std::string derived_rows(const ModelEntry& model, const Setup& setup) {
    const System& system = *model.system;
    std::vector<std::string> periodic, mirrored;
    for (const Variable& each : model.variables) {
        if (each.is_cyclic) periodic.push_back(each.name);
        if (each.is_odd) mirrored.push_back(each.name);
    }
    std::string text = row_unless_empty("events", system.event_names) +
                       row_unless_empty("invariants", model.invariants) + row_unless_empty("periodic in", periodic) +
                       row_unless_empty("the mirror negates", mirrored);
    if (model.has_barrier()) text += help_row("energy barrier", "starts too weak to flip are skipped");
    if (!system.period.outputs.empty())
        text += help_row("period", rounded_text(Evaluator(system.period, setup)({}, 0)[0], 8));
    return text;
}

// Compiles its usual map too, as far as the first step.
void check_file(const std::string& path, bool as_json) {
    const Stopwatch stopwatch;
    Recipe recipe;
    recipe.set_model(load_model(path));
    const PendulumSettings pendulum = pendulum_of(recipe);
    const ModelEntry& model = *pendulum.model;
    const Setup setup = make_setup(pendulum);
    if (!model.is_typed())
        return print(help_row(model.name, fmt::format("built in: {}", model.description)) + quantity_rows(model));

    check_measure_is_defined(settings_of(recipe), setup);
    const auto kernel =
        model.equations->kernel_for({.measure = recipe.measure().index, .settings = {.perturb = 1e-3, .threshold = 1}});
    const Routine<double> seed(kernel->seed, cpu_targets().front().set, 8);
    const Routine<float> step(kernel->step, cpu_targets().front().set, 32);
    const double seconds = stopwatch.seconds();
    const auto operations =
        static_cast<std::uint64_t>(std::ranges::count(kernel->step.nodes, false, &GraphNode::is_leaf));

    check_start(model, setup);
    if (as_json)
        return print_json(
            {{"model", std::string(model.name)}, {"operations", operations}, {"compile_seconds", seconds}});
    print(help_row(model.name, model.description) + quantity_rows(model) + derived_rows(model, setup) +
          equation_rows(*model.system) +
          help_row("one step", fmt::format("{} operations in a {} map; read and compiled in {:.1f} ms", operations,
                                           recipe.measure().name, 1000 * seconds)));
}

void run_models(const Arguments& arguments) {
    const std::optional<std::string> name = arguments.last("NAME");
    const auto shipped = std::ranges::find(shipped_systems(), lowercase(name.value_or("")), &ShippedSystem::name);
    if (name && shipped == shipped_systems().end() && find_model(lowercase(*name)) == nullptr)
        return check_file(*name, arguments.has("--json"));
    arguments.refuse({"--json"}, "no file is checked");
    !name ? list_models() : shipped != shipped_systems().end() ? print(shipped->text) : check_file(*name, false);
}

}  // namespace

Command models_command() {
    return {
        "models",
        {"pendula models [NAME]",
         "List the models, print a shipped system, or check a system's file.",
         {{"NAME", "NAME", "a shipped system, to print; or a .toml file, to check and show what is derived from it"},
          json_option},
         nullptr,
         R"(Examples:
  pendula models
  pendula models driven
)"},
        run_models};
}

}  // namespace pendula::cli
