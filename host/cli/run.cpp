// pendula run
#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/cli/table_output.hpp"
#include "host/files/table_run.hpp"
#include "host/picture/ticks.hpp"

namespace pendula::cli {
namespace {

// Such as "theta1 (°), m2 (kg)".
std::string columns_text(const StartsTable& table) {
    std::vector<std::string> names;
    for (const StartColumn& column : table.start_columns())
        names.push_back(with_unit(column.row->plain_name(), column.in_radians ? "rad" : column.row->unit));
    return join(names, ", ");
}

// So that a column which was meant as a start is noticed.
void remark_on_other_columns(const StartsTable& table, const ModelEntry& model) {
    std::vector<std::string> others;
    for (const auto& [text, column] : table.headings()) {
        const std::string hint = text.size() < 5 ? "" : suggestion(text, names_of(quantities_of(model)));
        if (!column && !text.empty())
            others.push_back(in_quotes(text) + (hint.empty() ? "" : " (" + hint.substr(2) + ")"));
    }
    if (!others.empty()) note("note: only passed through, and not used: " + join(others, ", "));
}

void run_table(const Arguments& arguments) {
    const std::optional<std::string> path = arguments.last("--starts");
    if (!path) throw InputError("--starts is needed: a .csv table with columns such as theta1 and theta2");
    const Recipe recipe = start_of(arguments.with_measure()).only(is_of_any_start);
    const Settings settings = settings_of(recipe);
    StartsTable table(*path, *settings.model);
    check_columns(table.start_columns(), recipe, arguments.changes);
    remark_on_other_columns(table, *settings.model);
    TableFiles files(arguments, {".csv"});
    const bool as_json = arguments.has("--json");
    if (as_json && files.empty()) throw InputError("--json takes standard output, so the table needs -o FILE.csv");
    const OpenEngine engine = open_engine(arguments.engine_choice());

    const Stopwatch stopwatch;
    TableRun run(table, settings, Progress("reading").control());
    warn(run.plan.warnings);
    Progress progress("run");
    const auto sink = [&](std::string_view text) { files.empty() ? print(text) : files.append(text); };
    const RunStats stats = run.write(*engine.engine, sink, files.empty() ? Control{} : progress.control());
    const auto rows_that = [&](Status status) { return stats.rows_by_status.at(std::to_underlying(status)); };
    if (rows_that(Status::failed) > 0)
        warn({fmt::format("the integration failed in {}; {}", counted(rows_that(Status::failed), "row"),
                          advice_on_failures(settings))});

    progress.stop();
    note_pilot(run.plan.pilot, run.plan.job.schedule.t_max);
    progress.finish(fmt::format("{} of {} in {}, {}, dt {} s, {} steps in {} on {}{}", settings.measure->name,
                                counted(run.rows(), "start"), columns_text(table),
                                precision_name(run.plan.job.precision), step_text(run.plan.job),
                                count_text(static_cast<double>(stats.steps)), duration_text(stopwatch.seconds()),
                                engine.description(), files.commit()));
    if (!as_json) return;
    print_json(engine_fields(*engine.engine) + job_fields(run.plan.job) + pilot_fields(run.plan.pilot) +
               JsonFields{{"measure", std::string(settings.measure->name)},
                          {"rows", run.rows()},
                          {"channels", columns_of(settings.channels)},
                          {"steps", stats.steps},
                          {"compute_seconds", stats.seconds},
                          {"failed_rows", rows_that(Status::failed)},
                          {"escaping_rows", rows_that(Status::escapes)},
                          {"cannot_exist_rows", rows_that(Status::cannot_exist)},
                          {"cannot_flip_rows", rows_that(Status::cannot_flip)},
                          {"not_by_t_max_rows", rows_that(Status::not_by_t_max)}});
}

}  // namespace

Command run_command() {
    return {"run",
            {"pendula run [MEASURE] --starts FILE [OPTIONS]",
             "Run a table of your own starts: one pendulum a row.\n"
             "A column named as an option, such as theta1 or m2, is in that option's unit; theta1_rad is in radians.\n"
             "Options give what no column does. The output repeats each row, and adds its values and status.",
             with_engine_options({{"MEASURE", "NAME", "any of those in `pendula map --help` [flip]"},
                                  {"--starts", "FILE", "a CSV table with a header; - is standard input"},
                                  {"-o", "FILE", "a .csv table [standard output]"},
                                  from_option,
                                  preset_option,
                                  json_option}),
             [](const Parameter& each) { return each.name != "measure" && is_of_any_start(each); },
             R"(Examples:
  pendula run flip --starts starts.csv --t-max 10 -o flips.csv
  pendula run state --starts starts.csv --m2 2 --t-max 5 -o ends.csv
)"},
            run_table};
}

}  // namespace pendula::cli
