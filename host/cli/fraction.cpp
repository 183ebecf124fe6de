// pendula fraction
#include "host/motion/study.hpp"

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

// "A:B:N" is N values from A to B, and a single number is itself. Commas join several of either.
std::vector<double> ladder_of(std::string_view option, std::string_view text, double most_values) {
    const Parameter value{option, "", "", Group::numerics, Kind::number, "", -1e60, 1e60, ""};
    const std::string count_name = fmt::format("{}'s count", option);
    const Parameter counter{count_name, "", "", Group::numerics, Kind::whole, "", 1, most_values, ""};
    std::vector<double> values;
    for (const std::string& item : split(text, ',')) {
        const std::vector<std::string> pieces = split(item, ':');
        if (pieces.size() != 1 && pieces.size() != 3) {
            throw InputError("--{} must be numbers as in 1,2,5, or FIRST:LAST:COUNT as in 1:60:20, got {}", option,
                             in_quotes(text));
        }
        const double first = value_of_checked(value.checked(pieces[0]));
        const double last = value_of_checked(value.checked(pieces[pieces.size() / 2]));
        const int count = pieces.size() == 1 ? 1 : std::stoi(counter.checked(pieces[2]));
        for (int i = 0; i < count; ++i) {
            const double between = std::lerp(first, last, i / std::max(1.0, count - 1.0));
            values.push_back(pieces.size() == 1 ? first : rounded(between, 12));
        }
    }
    if (static_cast<double>(values.size()) > most_values)
        throw InputError("--{} takes at most {:g} values, got {}", option, most_values, values.size());
    return values;
}

Study::Sweep sweep_of(const Arguments& arguments) {
    const std::optional<std::string> text = arguments.last("--sweep");
    if (!text) return {};
    const std::vector<std::string> sides = split(*text, '=');
    if (sides.size() != 2 || !Study::can_sweep(parameter(sides[0]))) {
        throw InputError("--sweep must be a mass, a length or the like with its values, as in m2=0.5:2:4, got {}",
                         in_quotes(*text));
    }
    const Parameter& swept = parameter(sides[0]);
    if (arguments.changes.is_set(swept.name))
        throw InputError("--{0} has no effect, since --sweep varies {0}", swept.name);
    return {&swept, ladder_of("sweep", sides[1], 100)};
}

Study plan_study(const Arguments& arguments) {
    if (!arguments.has("--energy"))
        throw InputError("--energy is needed: joules above hanging rest, as in --energy 1:60:20");
    return {pendulum_running_for(arguments, ""), ladder_of("energy", *arguments.last("--energy"), 1000),
            static_cast<int>(arguments.number(study_starts)), sweep_of(arguments)};
}

void run_fraction(Arguments arguments) {
    if (const std::optional<std::string> sweep = arguments.last("--sweep"); sweep && !arguments.is_typed("--sweep")) {
        const Parameter* swept = find_parameter(split(*sweep, '=')[0]);
        if (swept != nullptr && arguments.changes.is_set(swept->name)) arguments.forget("--sweep");  // a figure's
    }
    const int seed = arguments.whole_number("--seed", 1, 0, 2e9);
    TableFiles files(arguments);
    const OpenEngine engine = open_engine(arguments.engine_choice());
    Progress progress("fraction");
    Study study = plan_study(arguments);
    warn(study.warnings);
    const auto steps = static_cast<double>(study.run(*engine.engine, seed, progress.control()));

    write_csv(study.table(), [&](std::string_view text) { files.append(text); });
    files.set_figure(study.recipe, [&] { return study_figure(study, files.width); });
    const std::string written = files.commit();
    progress.finish(fmt::format("fraction of {}, {} steps in {} on {}{}",
                                counted(study.curves.size() * study.energies.size(), "surface"), count_text(steps),
                                duration_text(progress.elapsed()), engine.description(), written));
    if (files.empty()) write_csv(study.table(), print);
}

}  // namespace

Command fraction_command() {
    return {
        "fraction",
        {"pendula fraction --energy A:B:N [OPTIONS]",
         "Measure the chaotic share of energy surfaces, from starts drawn uniformly on each.\nOrbits that look regular "
         "run on until "
         "the share has settled, unless --t-max is given.",
         with_engine_options(
             {{"--energy", "A:B:N", "N energies from A to B, or a list as in 1,2,5, in joules above hanging rest",
               true},
              {"--sweep", "NAME=A:B:N", "repeat for N values, or a list, of a parameter of the pendulum", true},
              {"--starts", "N", "on each surface [1000]", true},
              {"--seed", "N", "of the starts [1]", true},
              {"-o", "FILE", "a .csv table or a .png figure; repeatable [the table on standard output]"},
              width_option,
              from_option,
              preset_option}),
         is_of_a_study,
         R"(Examples:
  pendula fraction --energy 2:80:20 -o fraction.png -o fraction.csv
  pendula fraction --energy 2:80:20 --sweep m2=0.5:2:4 -o masses.png
)"},
        [](const Arguments& arguments) { run_fraction(arguments); }};
}

}  // namespace pendula::cli
