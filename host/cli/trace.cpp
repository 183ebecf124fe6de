// pendula trace
#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/motion/methods.hpp"
#include "host/picture/figure.hpp"

namespace pendula::cli {
namespace {

// A number, or a list of them for a measure with several channels.
JsonValue json_value(const std::optional<Outcome>& outcome, const Job& job) {
    if (!outcome) return not_a_number;
    if (channel_count(job) == 1) return outcome->values[0];
    return std::vector(outcome->values.begin(), outcome->values.begin() + channel_count(job));
}

void run_trace(Arguments arguments) {
    // A figure's stored options give way to typed ones that contradict them.
    const auto is_typed_start = [&](const Parameter& each) {
        return each.group == Group::start && arguments.changes.is_set(each.name);
    };
    if (!arguments.is_typed("--pixel") &&
        (arguments.is_typed("--method") || std::ranges::any_of(arguments.changes.schema(), is_typed_start)))
        arguments.forget("--pixel");
    if (!arguments.is_typed("--method") && arguments.is_typed("--pixel")) arguments.forget("--method");

    const Method* method = find_method(arguments.last("--method").value_or("engine"));
    if (method == nullptr || !method->is_adaptive) {
        if (arguments.is_typed("--tolerance")) throw InputError("--tolerance belongs to --method dopri5");
        arguments.forget("--tolerance");
    } else {
        arguments.refuse({"--dt"}, "this --method chooses its own steps; give --tolerance");
    }
    const ChosenPendulum chosen =
        chosen_pendulum(arguments, method, arguments.number("--tolerance", default_tolerance, 1e-15, 1));
    const TracePlan& plan = chosen.plan;
    if (method != nullptr || !plan.model->offers(chosen.recipe.measure())) {
        arguments.refuse(
            {"--measure", "--flip", "--event", "--invariant", "--tangent", "--transient", "--perturb", "--threshold"},
            method != nullptr ? "only --method engine computes a measure" : "this model lacks the measure");
    }
    const Schedule& schedule = plan.job.schedule;
    // A typed system may count its time in years, or in nanoseconds.
    const bool has_own_pace = plan.model->is_typed() && (schedule.t_max < 0.1 || schedule.t_max > 1e4);
    const RowTimes times = row_times(arguments, schedule.t_max, has_own_pace ? schedule.t_max / 1000 : 0.01);
    TableFiles files(arguments);
    const bool as_json = arguments.has("--json");
    if (files.wants_figure() && !files.wants_table() && !as_json)
        arguments.refuse({"--every"}, "no -o names a .csv table");
    warn(plan.warnings);

    Progress progress("trace");
    const bool prints_table = files.empty() && !as_json;
    const Control control = prints_table ? Control{} : progress.control();
    TextSink sink = prints_table ? print : nullptr;
    if (files.wants_table()) sink = [&](std::string_view text) { files.append(text); };
    const auto trajectory = plan.trajectory();
    const double energy_change = write_trace_csv(plan, *trajectory, times, sink, control.part(0, 0.6));
    files.set_figure(chosen.stored, [&] { return trace_figure(plan, *trajectory, chosen.recipe, files.width); });
    const std::optional<Outcome> outcome = plan.outcome(control.part(0.6, 0.4));
    const double elapsed = progress.stop();

    const MeasureEntry& measure = measures().at(plan.job.measure);
    note(fmt::format(
        "trace {:g} s {}, {}, {}, {} rows{}{}{}", schedule.t_max, start_text(chosen.recipe),
        precision_name(plan.job.precision), steps_text(plan), times.size(),
        outcome ? "; " + outcome_text(*plan.model, plan.job, *outcome) : "",
        plan.model->keeps_energy
            ? fmt::format("; energy changes by {:.2g}{}", energy_change,
                          plan.model->is_typed() ? fmt::format(", from {:.3g}", trajectory->at(0).energy) : " J")
            : "",
        files.commit()));
    if (!as_json) return;
    print_json(single_run_fields(plan.job, elapsed) + JsonFields{{"measure", std::string(measure.name)},
                                                                 {"value", json_value(outcome, plan.job)},
                                                                 {"energy_change", energy_change}});
}

}  // namespace

Command trace_command() {
    return {
        "trace",
        {"pendula trace [OPTIONS]",
         "Follow one pendulum, and write its motion as a table or a figure.\n"
         "A start runs for 10 s in f64, accurate to 1e-5 rad over the first 5 s. A pixel takes its map's very steps.\n"
         "Without either, it is a map's selected pendulum or its centre, and without a map (120°, -10°).",
         {{"-o", "FILE",
           "a .csv table or a .png figure; repeatable [the table on standard output, unless --json is there]"},
          {"--every", "SECONDS", "time between rows [0.01 s]"},
          pixel_option,
          {"--method", "NAME", "the integrator, from the list below [engine]", true},
          {"--tolerance", "N", "of dopri5 [1e-10]", true},
          width_option,
          from_option,
          preset_option,
          json_option},
         [](const Parameter& each) { return each.group != Group::picture && each.group != Group::scene; },
         methods_help() + R"(
Examples:
  pendula trace --theta1 120 --theta2 -10 --t-max 10 --every 0.01 -o swing.csv
  pendula trace --from flip.png --pixel 800,300 -o pixel.csv
)"},
        [](const Arguments& arguments) { run_trace(arguments); }};
}

}  // namespace pendula::cli
