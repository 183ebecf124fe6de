// pendula trace
#include <cmath>

#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/table_output.hpp"
#include "host/error.hpp"

namespace pendula::cli {
namespace {

Pixel parse_pixel(const std::string& text) {
    const Parameter index{"pixel", "", "", Group::window, Kind::whole, "", -1e9, 1e9, ""};
    const std::vector<std::string> pieces = split(text, ',');
    if (pieces.size() != 2)
        throw InputError("--pixel must be COL,ROW, counted from 0,0 at the top left, got {}", in_quotes(text));
    return {std::stoi(index.checked(pieces[0])), std::stoi(index.checked(pieces[1]))};
}

TracePlan plan_pixel(const Arguments& arguments, Pixel pixel) {
    Recipe recipe = arguments.recipe();
    // Watching a pixel for longer or shorter must not change its steps.
    if (arguments.has(from_option.name) && arguments.changes.is_set("t-max")) {
        Arguments unchanged = arguments;
        unchanged.changes.unset("t-max");
        const std::optional<Resolved> numerics = make_plan(unchanged.recipe()).recipe.resolved;
        recipe.resolved = numerics;
    }
    return plan_replay(make_plan(recipe), pixel);
}

TracePlan plan_start(const Arguments& arguments) {
    for (const Parameter& each : parameters()) {
        if (each.group != Group::window || !arguments.changes.is_set(each.name)) continue;
        throw InputError("--{} describes a map, so it needs --pixel; a start is given with --theta1 and --theta2",
                         each.name);
    }
    Recipe recipe = arguments.recipe();
    if (!recipe.is_set("t-max")) recipe.set("t-max", "10");
    return plan_trace(recipe);
}

std::string outcome(const MeasureEntry& measure, const Job& job, double value) {
    if (value == out_of_reach) return "cannot flip";
    if (std::isinf(value)) return fmt::format("no {} by {:g} s", measure.name, job.schedule.t_max);
    // The shortest digits that read back as the map's own number.
    const std::string digits =
        job.precision == Precision::f32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    if (measure.name == "flip") return fmt::format("flips at {} s", digits);
    return std::string(trimmed(fmt::format("{} {} {}", measure.name, digits, measure.unit)));
}

void run_trace(const Arguments& arguments) {
    const std::optional<std::string> pixel = arguments.last("--pixel");
    const TracePlan plan = pixel ? plan_pixel(arguments, parse_pixel(*pixel)) : plan_start(arguments);
    const Schedule& schedule = plan.job.schedule;
    const RowTimes times = row_times(arguments, schedule.t_max, 0.01);
    CsvFiles files(arguments);
    const bool as_json = arguments.has("--json");
    warn(plan.warnings);

    std::optional<double> value;
    double energy_change = 0;
    double elapsed = 0;
    {
        Progress progress("trace");
        const Control control = files.empty() && !as_json ? Control{} : progress.control();
        const auto sink = [&](std::string_view text) { files.empty() && !as_json ? print(text) : files.append(text); };
        energy_change = write_trace_csv(plan, *plan.trajectory(), times, sink, control.part(0, 0.6));
        value = plan.value(control.part(0.6, 0.4));
        elapsed = progress.elapsed();
    }

    const MeasureEntry& measure = measures().at(plan.job.measure);
    note(fmt::format("trace {:g} s, {}, dt {:.3g} s, {} rows{}; energy changes by {:.2g} J{}", schedule.t_max,
                     precision_name(plan.job.precision), schedule.dt, times.size(),
                     value ? "; " + outcome(measure, plan.job, *value) : "", energy_change, files.commit()));
    if (!as_json) return;
    print_json({{"backend", "cpu"},
                {"precision", std::string(precision_name(plan.job.precision))},
                {"dt", schedule.dt},
                {"t_max", schedule.t_max},
                {"steps", std::uint64_t{schedule.steps}},
                {"compute_seconds", elapsed},
                {"failed_pixels", std::uint64_t{0}},
                {"measure", std::string(measure.name)},
                {"value", value.value_or(failed)},
                {"energy_change", energy_change}});
}

}  // namespace

Command trace_command() {
    return {
        "trace",
        {"pendula trace [OPTIONS]",
         "Follow one pendulum, and write its motion as CSV.\n"
         "A start runs for 10 s in f64, accurate to 1e-5 rad over the first 5 s. A pixel takes its map's very steps.",
         {{"-o", "FILE", "a .csv file [standard output]"},
          {"--every", "SECONDS", "time between rows [0.01 s]"},
          {"--pixel", "COL,ROW", "replay this pixel of the map, counted from 0,0 at the top left"},
          from_option,
          preset_option,
          json_option},
         [](const Parameter& each) { return each.group != Group::picture && each.group != Group::scene; },
         R"(Examples:
  pendula trace --theta1 120 --theta2 -10 --t-max 10 --every 0.01 -o swing.csv
  pendula trace --from flip.png --pixel 800,300 -o pixel.csv
)"},
        run_trace};
}

}  // namespace pendula::cli
