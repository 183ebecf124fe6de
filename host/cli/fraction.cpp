// pendula fraction
#include "host/motion/fraction.hpp"

#include <cmath>

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/picture/figure.hpp"
#include "host/picture/plot.hpp"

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

struct Curve {
    double swept_value;
    std::vector<EnergySurface> surfaces;
    std::vector<Fraction> fractions;
};

struct Study {
    Recipe recipe;
    const Parameter* swept = nullptr;
    std::vector<double> energies;
    std::vector<Curve> curves;
    int starts;
};

Study plan_study(const Arguments& arguments) {
    if (!arguments.has("--energy"))
        throw InputError("--energy is needed: joules above hanging rest, as in --energy 1:60:20");
    Study study{.recipe = pendulum_running_for(arguments, ""),
                .energies = ladder_of("energy", *arguments.last("--energy"), 1000),
                .starts = arguments.whole_number("--starts", 1000, 1, 1e6)};
    std::vector<double> values{0};
    if (const std::optional<std::string> sweep = arguments.last("--sweep")) {
        const std::vector<std::string> sides = split(*sweep, '=');
        study.swept = sides.size() == 2 ? &parameter(sides[0]) : nullptr;
        if (study.swept == nullptr || study.swept->group != Group::pendulum || !study.swept->is_quantity()) {
            throw InputError("--sweep must be a mass, a length or the like with its values, as in m2=0.5:2:4, got {}",
                             in_quotes(*sweep));
        }
        if (arguments.changes.is_set(study.swept->name))
            throw InputError("--{0} has no effect, since --sweep varies {0}", study.swept->name);
        values = ladder_of("sweep", sides[1], 100);
    }
    for (const double value : values) {
        Recipe recipe = study.recipe;
        if (study.swept != nullptr) recipe.set(study.swept->name, fmt::format("{}", value));
        Curve& curve = study.curves.emplace_back(Curve{value});
        for (const double energy : study.energies) curve.surfaces.emplace_back(recipe, energy);
    }
    return study;
}

std::string study_table(const Study& study) {
    std::string text = (study.swept != nullptr ? std::string(study.swept->name) + "," : "") +
                       "energy_j,chaotic,low_95,high_95,undecided,starts,energy_above_rest_j,longest_run_s\n";
    for (const Curve& curve : study.curves) {
        for (std::size_t i = 0; i < study.energies.size(); ++i) {
            const Fraction& share = curve.fractions[i];
            if (study.swept != nullptr) text += fmt::format("{},", curve.swept_value);
            text += fmt::format("{},{:.6g},{:.6g},{:.6g},{:.6g},{},{},{:.6g}\n", study.energies[i], share.chaotic,
                                share.low, share.high, share.undecided, study.starts, study.energies[i], share.seconds);
        }
    }
    return text;
}

// Against the energy, with a line for each swept value; or, at one energy, against the swept value.
Image study_figure(const Study& study, int width) {
    std::vector<std::string> caption = pendulum_phrases(
        study.recipe, [&](const Parameter& each) { return each.group == Group::start || &each == study.swept; });
    const bool is_over_sweep = study.energies.size() == 1 && study.curves.size() > 1;
    if (is_over_sweep) caption.push_back("E = " + number_text(study.energies[0]) + " J above rest");
    caption.push_back(fmt::format("{} starts a point", study.starts));
    caption.emplace_back("bars: 95 % interval, with what longer runs may add; faint: undecided share");

    std::vector<double> x = study.energies;
    std::vector<std::vector<Fraction>> lines;
    std::vector<std::string> names;
    if (is_over_sweep) x.clear();
    for (const Curve& curve : study.curves) {
        if (lines.empty() || !is_over_sweep) lines.emplace_back();
        lines.back().insert(lines.back().end(), curve.fractions.begin(), curve.fractions.end());
        if (is_over_sweep) x.push_back(curve.swept_value);
        if (!is_over_sweep && study.swept != nullptr)
            names.push_back(fmt::format("{} = {}", study.swept->symbol, number_text(curve.swept_value, 3)));
    }

    Sheet sheet({width, width * 5 / 8}, caption);
    const Scale across{is_over_sweep ? with_unit(study.swept->symbol, study.swept->unit) : "Energy above rest (J)"};
    const Plot plot(sheet.raster, sheet.theme, sheet.room, across.around(x), {"Chaotic share", -0.02, 1.02});
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const Rgb colour = sheet.theme.series.at(line % sheet.theme.series.size());
        std::vector<double> chaotic, undecided;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const Fraction& share = lines[line][i];
            plot.line({x[i], x[i]}, {share.low, share.high}, {colour});
            plot.dot(x[i], share.chaotic, {colour});
            chaotic.push_back(share.chaotic);
            undecided.push_back(share.undecided);
        }
        plot.line(x, chaotic, {colour});
        plot.line(x, undecided, {colour, 0.35}, 0.8);
    }
    plot.legend(names);
    return std::move(sheet.raster.image);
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
    std::vector<std::string> warnings;
    for (const Curve& curve : study.curves) {
        for (const EnergySurface& surface : curve.surfaces)
            warnings = surface.warnings.empty() ? warnings : surface.warnings;
    }
    warn(warnings);

    const Control control = progress.control();
    const std::size_t surfaces = study.curves.size() * study.energies.size();
    const double share = 1 / static_cast<double>(surfaces);
    double steps = 0, done = 0;
    for (Curve& curve : study.curves) {
        for (const EnergySurface& surface : curve.surfaces) {
            curve.fractions.push_back(
                surface.chaotic_fraction(*engine.engine, study.starts, seed, control.part(done, share)));
            steps += static_cast<double>(curve.fractions.back().steps);
            done += share;
        }
    }
    files.append(study_table(study));
    files.set_figure(study.recipe, [&] { return study_figure(study, files.width); });
    const std::string written = files.commit();
    progress.finish(fmt::format("fraction of {}, {} steps in {} on {}{}", counted(surfaces, "surface"),
                                count_text(steps), duration_text(progress.elapsed()), engine.description(), written));
    if (files.empty()) print(study_table(study));
}

}  // namespace

Command fraction_command() {
    return {
        "fraction",
        {"pendula fraction --energy A:B:N [OPTIONS]",
         "Measure the chaotic share of energy surfaces, from starts drawn uniformly on each.\nOrbits that look regular "
         "run on until "
         "the share has settled, unless --t-max is given.",
         {{"--energy", "A:B:N", "N energies from A to B, or a list as in 1,2,5, in joules above hanging rest", true},
          {"--sweep", "NAME=A:B:N", "repeat for N values, or a list, of a parameter of the pendulum", true},
          {"--starts", "N", "on each surface [1000]", true},
          {"--seed", "N", "of the starts [1]", true},
          {"-o", "FILE", "a .csv table or a .png figure; repeatable [the table on standard output]"},
          width_option,
          from_option,
          preset_option,
          backend_option,
          devices_option,
          threads_option,
          simd_option},
         [](const Parameter& each) {
             return each.group == Group::pendulum || (each.group == Group::numerics && each.name != "shortcuts");
         },
         R"(Examples:
  pendula fraction --energy 2:80:20 -o fraction.png -o fraction.csv
  pendula fraction --energy 2:80:20 --sweep m2=0.5:2:4 -o masses.png
)"},
        [](const Arguments& arguments) { run_fraction(arguments); }};
}

}  // namespace pendula::cli
