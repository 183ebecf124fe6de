#include "host/picture/analysis_figures.hpp"

#include <fmt/format.h>

#include "host/picture/figure.hpp"
#include "host/picture/plot.hpp"
#include "host/recipe/identity.hpp"

namespace pendula {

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
    for (const Study::Curve& curve : study.curves) {
        if (lines.empty() || !is_over_sweep) lines.emplace_back();
        lines.back().append_range(curve.fractions);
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

Image trials_figure(const std::vector<Trial>& trials, const Recipe& recipe, int width) {
    std::vector<std::string> caption = pendulum_phrases(recipe, [](const Parameter&) { return false; });
    caption.push_back("over " + number_text(seconds(recipe, "t-max"), 4) + " s");
    caption.emplace_back("runs that blew up are left out");
    Sheet sheet({width, width / 2}, caption);

    std::vector<std::string> names;
    for (const Trial& trial : trials) {
        if (names.empty() || names.back() != trial.method) names.emplace_back(trial.method);
    }
    const auto column = [&](std::string_view method, const auto& value) {
        std::vector<double> values;
        for (const Trial& trial : trials) {
            if (method.empty() || trial.method == method)
                values.push_back(trial.has_failed ? not_a_number : static_cast<double>(std::invoke(value, trial)));
        }
        return values;
    };
    const auto panel = [&](Box box, const char* title, double Trial::* error) {
        Plot plot(sheet.raster, sheet.theme, box,
                  Scale{.title = "Evaluations", .is_log = true}.around(column("", &Trial::evaluations)),
                  Scale{.title = title, .is_log = true}.around(column("", error)));
        for (std::size_t index = 0; index < names.size(); ++index) {
            const std::vector<double> x = column(names[index], &Trial::evaluations), y = column(names[index], error);
            plot.line(x, y, {sheet.theme.series.at(index)});
            for (std::size_t i = 0; i < x.size(); ++i) plot.dot(x[i], y[i], {sheet.theme.series.at(index)});
        }
        return plot;
    };
    panel(sheet.room.inset(0, 0, sheet.room.width / 2, 0), "Largest error (rad, rad/s)", &Trial::largest_error);
    panel(sheet.room.inset(sheet.room.width / 2, 0, 0, 0), "Energy drift (J)", &Trial::energy_drift).legend(names);
    return std::move(sheet.raster.image);
}

}  // namespace pendula
