// pendula spectrum
#include "host/motion/spectrum.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"

namespace pendula::cli {
namespace {

void run_spectrum(const Arguments& arguments) {
    const Recipe recipe = start_running_for(arguments, spectrum_t_max);
    if (lacks_start(arguments, recipe))
        throw InputError("this pendulum hangs at rest; give it a start, as in --theta1 130 --theta2 -10");
    if (!arguments.has("-o")) arguments.refuse({"--every"}, "no -o names a .csv table");
    const TracePlan plan = plan_spectrum(recipe);
    const Schedule& schedule = plan.job.schedule;
    const RowTimes times =
        row_times(arguments, schedule.t_max, arguments.has("-o") ? schedule.t_max / 1000 : schedule.t_max);
    TableFiles files(arguments, {".csv"});
    warn(plan.warnings);

    std::string rows = "t_s";
    for (int index = 1; index <= plan.model->variable_count(); ++index) rows += fmt::format(",lambda{}_per_s", index);
    rows += '\n';
    const auto add_row = [&](double time, const Exponents& estimate) {
        rows += fmt::format("{:.15g},{}\n", time, fmt::join(estimate, ","));
        if (rows.size() > 1 << 20) files.append(std::exchange(rows, ""));
    };
    Progress progress("spectrum");
    const Exponents exponents = lyapunov_spectrum(plan, times, add_row, progress.control());
    const double elapsed = progress.stop();
    files.append(rows);

    const double sum = std::accumulate(exponents.begin(), exponents.end(), 0.0);
    const bool has_known_sum =
        !plan.model->is_typed() && plan.setup[slot::friction1] + plan.setup[slot::friction2] == 0;
    const double limit = 0 - plan.model->degrees_of_freedom() * plan.setup[slot::damping];
    note(fmt::format("spectrum in 1/s {} over {:g} s, f64, dt {:.3g} s; the sum is {:.4f}{}{}", start_text(recipe),
                     schedule.t_max, schedule.dt, sum, has_known_sum ? fmt::format(", and tends to {:g}", limit) : "",
                     files.commit()));
    if (!arguments.has("--json")) return print(fmt::format("{:.6g}\n", fmt::join(exponents, " ")));
    print_json(single_run_fields(plan.job, elapsed) + JsonFields{{"exponents", exponents}, {"sum", sum}});
}

}  // namespace

Command spectrum_command() {
    return {"spectrum",
            {"pendula spectrum [OPTIONS]",
             "Print all Lyapunov exponents of one pendulum, largest first.\nIt runs for 500 s unless --t-max is given.",
             {{"-o", "FILE", "a .csv file with the estimates over time"},
              {"--every", "SECONDS", "time between its rows [a thousandth of the run]"},
              from_option,
              preset_option,
              json_option},
             is_of_one_run,
             R"(Examples:
  pendula spectrum --theta1 130 --theta2 -10 --g 9.8 -o convergence.csv
  pendula spectrum --theta1 130 --theta2 -30 --damping 0.02 --t-max 5000
)"},
            run_spectrum};
}

}  // namespace pendula::cli
