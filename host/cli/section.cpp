// pendula section
#include "host/motion/section.hpp"

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/picture/figure.hpp"

namespace pendula::cli {
namespace {

void run_section(const Arguments& arguments) {
    if (!arguments.has("--energy"))
        throw InputError("--energy is needed: joules above hanging rest, as in --energy 12");
    Recipe recipe = pendulum_running_for(arguments, section_t_max.default_text);
    recipe.unset("precision");
    const auto changes_the_pendulum = [&](const Parameter& each) {
        return each.group == Group::pendulum && arguments.changes.is_set(each.name);
    };
    if (arguments.reopens_figure() && !arguments.is_typed("--energy") &&
        std::ranges::none_of(parameters(), changes_the_pendulum))
        recipe.set("orbit", arguments.recipe().text("orbit"));
    Section section(recipe, arguments.number(section_energy), static_cast<int>(arguments.number(section_orbits)));
    TableFiles files(arguments);
    if (files.empty()) throw InputError("-o is needed: a .png figure or a .csv table");
    warn(section.warnings);

    Progress progress("section");
    section.follow_orbits(progress.control());
    if (section.point_count() == 0)
        throw InputError("no orbit reaches the section by --t-max {}; try a longer one", recipe.text("t-max"));
    if (files.wants_table()) write_csv(section.table(), [&](std::string_view text) { files.append(text); });
    files.set_figure(recipe, [&] { return section_figure(section, recipe, files.width); });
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
             {{"--energy", "E", "joules above hanging rest", true},
              {"--orbits", "N", "spread evenly over the section [128]", true},
              {"-o", "FILE", "a .png figure, coloured by orbit, or a .csv table; repeatable"},
              width_option,
              from_option,
              preset_option,
              threads_option},
             is_of_a_section,
             "Examples:\n  pendula section --energy 11 -o section.png -o section.csv\n"},
            run_section};
}

}  // namespace pendula::cli
