// pendula section
#include "host/analysis/section.hpp"

#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/draw/figure.hpp"
#include "host/draw/plot.hpp"
#include "host/error.hpp"

namespace pendula::cli {
namespace {

Image section_figure(const Section& section, const Recipe& recipe, int width) {
    std::vector<std::string> caption =
        pendulum_phrases(recipe, [](const Parameter& each) { return each.group == Group::start; });
    caption.push_back("E = " + number_text(section.energy()) + " J above rest");
    caption.emplace_back("θ₁ = 0 with ω₁ > 0");
    caption.push_back(
        fmt::format("{} orbits of {} s", section.passages.size(), number_text(section.job.schedule.t_max, 4)));
    Sheet sheet({width, width * 7 / 8}, caption);
    const double em = sheet.theme.em;
    const Box room = sheet.room.inset(4.8 * em, 0.7 * em, 1.4 * em, 3 * em);
    const Box inner{std::round(room.x), std::round(room.y), std::round(room.width), std::round(room.height)};
    sheet.raster.paste(section.paint({static_cast<int>(inner.width), static_cast<int>(inner.height)}, sheet.theme),
                       static_cast<int>(inner.x), static_cast<int>(inner.y));
    draw_axes(sheet.raster, sheet.theme, inner, section.across, section.up);
    return std::move(sheet.raster.image);
}

void run_section(const Arguments& arguments) {
    if (!arguments.has("--energy"))
        throw InputError("--energy is needed: joules above hanging rest, as in --energy 12");
    const Recipe recipe = recipe_running_for(arguments, "3000tau");
    Section section(recipe, arguments.number("--energy", 0, 1e-60, 1e60),
                    arguments.whole_number("--orbits", default_orbits, 1, 1e5));
    TableFiles files(arguments);
    if (files.empty()) throw InputError("-o is needed: a .png figure or a .csv table");
    warn(section.warnings);

    Progress progress("section");
    section.follow_orbits(progress.control());
    if (files.wants_table()) section.write_csv([&](std::string_view text) { files.append(text); });
    if (files.wants_figure()) files.set_figure(section_figure(section, recipe, files.width));
    const std::string written = files.commit();
    progress.finish(fmt::format("section at {:g} J, f64, dt {:.3g} s, {} points of {} orbits in {}{}", section.energy(),
                                section.job.schedule.dt, section.point_count(), section.passages.size(),
                                duration_text(progress.elapsed()), written));
}

}  // namespace

Command section_command() {
    return {"section",
            {"pendula section --energy E [OPTIONS] -o FILE",
             "Draw the Poincaré section at one energy: (theta2, p2) as theta1 swings up through 0.\nOrbits run for "
             "3000tau unless --t-max is given.",
             {{"--energy", "E", "joules above hanging rest"},
              {"--orbits", "N", "spread evenly over the section [128]"},
              {"-o", "FILE", "a .png figure, coloured by orbit, or a .csv table; repeatable"},
              width_option,
              from_option,
              preset_option},
             [](const Parameter& each) {
                 return each.group == Group::pendulum || each.name == "t-max" || each.name == "dt";
             },
             "Examples:\n  pendula section --energy 11 -o section.png -o section.csv\n"},
            run_section};
}

}  // namespace pendula::cli
