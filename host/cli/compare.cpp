// pendula compare
#include "host/motion/compare.hpp"

#include <cmath>

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/picture/analysis_figures.hpp"
#include "host/picture/figure.hpp"

namespace pendula::cli {
namespace {

std::string trials_csv(const std::vector<Trial>& trials) {
    const auto cell = [](double value) { return std::isnan(value) ? "" : fmt::format("{:.6g}", value); };
    std::string text =
        "method,dt_s,tolerance,status,final_error,largest_error,rms_error,energy_drift_j,evaluations,seconds\n";
    for (const Trial& trial : trials) {
        text +=
            join({std::string(trial.method), cell(trial.dt), cell(trial.tolerance), trial.has_failed ? "failed" : "ok",
                  cell(trial.final_error), cell(trial.largest_error), cell(trial.rms_error), cell(trial.energy_drift),
                  std::to_string(trial.evaluations), cell(trial.seconds)},
                 ",") +
            "\n";
    }
    return text;
}

std::string trials_table(const std::vector<Trial>& trials) {
    std::string text = "method            step    final  largest      RMS  drift, J  evaluations   time, ms\n";
    for (const Trial& trial : trials) {
        const std::string step =
            std::isnan(trial.dt) ? fmt::format("tol {:.0e}", trial.tolerance) : fmt::format("{:.3g} s", trial.dt);
        const std::string errors = trial.has_failed
                                       ? "failed"
                                       : fmt::format("{:8.1e} {:8.1e} {:8.1e} {:9.1e}", trial.final_error,
                                                     trial.largest_error, trial.rms_error, trial.energy_drift);
        text += fmt::format("{:<10}{:>12} {:>36} {:>12} {:>10.3f}\n", trial.method, step, errors, trial.evaluations,
                            1000 * trial.seconds);
    }
    return text;
}

void run_compare(const Arguments& arguments) {
    Recipe recipe = start_running_for(arguments, comparison_t_max);
    if (lacks_start(arguments, recipe)) set_classic_start(recipe);
    const auto moves = [&](const Parameter& each) {
        return each.group == Group::start && recipe.number(each.name) != 0;
    };
    if (!recipe.model().is_typed() && std::ranges::none_of(parameters(), moves)) {
        throw InputError(
            "this pendulum hangs at rest, where every method is exact; give it a start such as --theta1 120");
    }
    TableFiles files(arguments);

    Progress progress("compare");
    const std::vector<Trial> trials = compare_methods(recipe, progress.control());
    files.append(trials_csv(trials));
    files.set_figure(recipe.with_start_selected(), [&] { return trials_figure(trials, recipe, files.width); });
    const std::string written = files.commit();
    progress.finish(fmt::format("compare {} runs {} in {}; errors are in rad or rad/s{}", trials.size(),
                                start_text(recipe), duration_text(progress.elapsed()), written));
    print(trials_table(trials));
}

}  // namespace

Command compare_command() {
    return {"compare",
            {"pendula compare [OPTIONS]",
             "Compare integrators on one pendulum: error and energy drift against work.\n"
             "It starts at (120°, -10°) and runs for 5 s unless told otherwise. --dt tries that step alone.",
             {{"-o", "FILE", "a .csv table or a .png figure; repeatable"}, width_option, from_option, preset_option},
             is_of_one_run,
             methods_help() + "\nExamples:\n  pendula compare --theta1 120 --theta2 -10 -o work.png -o work.csv\n"},
            run_compare};
}

}  // namespace pendula::cli
