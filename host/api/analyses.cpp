// The library's analyses.
#include <algorithm>

#include "host/api/inside.hpp"
#include "host/base/text.hpp"
#include "host/motion/compare.hpp"
#include "host/motion/section.hpp"
#include "host/motion/spectrum.hpp"
#include "host/motion/study.hpp"

namespace pendula::api {
namespace {

pendula::Recipe running_for(std::string_view t_max, pendula::Recipe recipe) {
    if (!recipe.is_set("t-max")) recipe.set("t-max", t_max);
    return recipe;
}

// A number that is no setting, checked like one.
double checked(const Parameter& rule, double value) {
    return value_of_checked(rule.checked(fmt::format("{}", value)));
}

Table gathered(const RowSource& source, const std::vector<std::string>& warnings) {
    Table table{source.names, std::vector<std::vector<double>>(source.names.size()), public_warnings(warnings)};
    source.for_each_row([&](std::span<const double> row) {
        for (std::size_t i = 0; i < row.size(); ++i) table.columns[i].push_back(row[i]);
    });
    return table;
}

}  // namespace

const std::vector<double>& Table::operator[](std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw InputError(fmt::format("there is no column {}, only {}", in_quotes(name), alternatives(names)), "");
    return columns.at(found - names.begin());
}

Table trace(const Recipe& recipe, double every, const Control& control) {
    return with_public_errors([&] {
        const auto takes = [](const Parameter& each) { return is_of_one_run(each) || each.name == "precision"; };
        const TracePlan plan = plan_trace(running_for(trace_t_max, inside(recipe, takes)));
        const RowTimes times(plan.job.schedule.t_max, checked(row_interval, every));
        return gathered(trace_table(plan, *plan.trajectory(), times, inside(control)), plan.warnings);
    });
}

std::vector<double> spectrum(const Recipe& recipe, const Control& control) {
    return with_public_errors([&] {
        const TracePlan plan = plan_spectrum(running_for(spectrum_t_max, inside(recipe, is_of_one_run)));
        return lyapunov_spectrum(plan, {plan.job.schedule.t_max, plan.job.schedule.t_max}, {}, inside(control));
    });
}

Table section(const Recipe& recipe, double energy, int orbits, const Control& control) {
    return with_public_errors([&] {
        Section section(running_for(section_t_max.default_text, inside(recipe, is_of_a_section)),
                        checked(section_energy, energy), static_cast<int>(checked(section_orbits, orbits)));
        section.follow_orbits(inside(control));
        return gathered(section.table(), section.warnings);
    });
}

Table fraction(const Recipe& recipe, const std::vector<double>& energies, Engine& engine,
               const FractionOptions& options, const Control& control) {
    return with_public_errors([&] {
        for (const double energy : energies) checked(section_energy, energy);
        Study::Sweep sweep;
        if (!options.sweep.name.empty())
            sweep = {&parameter(options.sweep.name), {std::from_range, options.sweep.values}};
        Study study(inside(recipe, is_of_a_study), energies, static_cast<int>(checked(study_starts, options.starts)),
                    sweep);
        study.run(*engine.engine, options.seed, inside(control));
        return gathered(study.table(), study.warnings);
    });
}

std::vector<Trial> compare(const Recipe& recipe, const Control& control) {
    return with_public_errors([&] {
        std::vector<Trial> trials;
        for (const pendula::Trial& each :
             compare_methods(running_for(comparison_t_max, inside(recipe, is_of_one_run)), inside(control))) {
            trials.push_back({std::string(each.method), each.dt, each.tolerance, each.final_error, each.largest_error,
                              each.rms_error, each.energy_drift, each.evaluations, each.seconds});
        }
        return trials;
    });
}

}  // namespace pendula::api
