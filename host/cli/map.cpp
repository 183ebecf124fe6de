// pendula map
#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/program.hpp"
#include "host/cli/ranks.hpp"
#include "host/cli/report.hpp"
#include "host/files/map_files.hpp"
#include "host/files/store/fill.hpp"
#include "host/tune/check.hpp"
#include "host/tune/pilot/pilot.hpp"
#include "host/tune/planner.hpp"
#include "host/tune/survey.hpp"

namespace pendula::cli {
namespace {

std::string title(const Plan& plan) {
    return fmt::format("{} {}x{}", plan.settings.measure->name, plan.window.x.pixels, plan.window.y.pixels);
}

// Such as "theta1 100° ± 10°".
std::string axis_text(const Axis& axis) {
    const std::string unit = axis.is_angle() || axis.parameter->unit.empty() ? std::string(axis.parameter->unit)
                                                                             : " " + std::string(axis.parameter->unit);
    return fmt::format("{} {}{} ± {}{}", axis.parameter->name, axis.center.text(24), unit, (axis.span / 2).text(4),
                       axis.is_log ? " decades" : unit);
}

// A decimal comma, as in --span 1,5, gives a valid window that nobody meant.
void remark_on_shape(const Plan& plan) {
    const auto& [x, y] = plan.window;
    if (x.parameter->unit != y.parameter->unit || x.parameter->unit.empty() || x.is_log != y.is_log || x.pixels == 1 ||
        y.pixels == 1)
        return;
    const double tallness = (y.span / x.span).to_double() * x.pixels / y.pixels;
    if (plan.recipe.is_auto("span") || std::max(tallness, 1 / tallness) < 1.2) return;
    note(
        fmt::format("note: the pixels are not square, but {} times as {}: --span {} gives a width and a height, and "
                    "decimals take a point",
                    rounded_text(std::max(tallness, 1 / tallness), 2), tallness > 1 ? "tall as wide" : "wide as tall",
                    plan.recipe.text("span")));
}

std::string numerics(const Plan& plan) {
    const std::string prefix =
        plan.shared_prefix ? fmt::format("shared prefix to {} s, then ", rounded_text(plan.prefix_seconds(), 3)) : "";
    return fmt::format("{}{}, dt {} s", prefix, precision_name(plan.job.precision), step_text(plan.job));
}

JsonFields plan_fields(const Plan& plan, const Engine& engine, const MapFiles& files) {
    const auto& [x, y] = plan.window;
    return engine_fields(engine) + job_fields(plan.job) + pilot_fields(plan.recipe.resolved->pilot) +
           JsonFields{{"measure", std::string(plan.settings.measure->name)},
                      {"width", static_cast<std::uint64_t>(plan.window.x.pixels)},
                      {"height", static_cast<std::uint64_t>(plan.window.y.pixels)},
                      {"axes", split(plan.recipe.text("axes"), ',')},
                      {"center", std::vector{x.center.to_double(), y.center.to_double()}},
                      {"center_digits", std::vector{x.center.text(), y.center.text()}},
                      {"span", std::vector{x.span.to_double(), y.span.to_double()}},
                      {"channels", columns_of(plan.settings.channels)},
                      {"prefix_seconds", plan.prefix_seconds()},
                      {"mirror", plan.mirror.holds()},
                      {"files", files.names()}};
}

void describe(const Plan& plan, const OpenEngine& engine, const MapFiles& files, const Arguments& arguments,
              double seconds_so_far) {
    CostEstimate cost = files.estimate(*engine.engine);
    while (engine.engine->warm_up(plan.job, cost.seconds)) cost = files.estimate(*engine.engine);
    cost.seconds += seconds_so_far;
    const double memory = files.memory_needed(*engine.engine);
    if (arguments.has("--json")) {
        return print_json(plan_fields(plan, *engine.engine, files) + JsonFields{{"estimated_steps", cost.steps},
                                                                                {"estimated_seconds", cost.seconds},
                                                                                {"estimated_bytes", memory}});
    }
    print(fmt::format(
        "map       {}, {} model\nacross    {}\nup        {}\nnumerics  {}, {} steps to t_max {:g} s{}\nengine    {}\n"
        "time      {} {} estimated, for {} steps\nmemory    about {} estimated\nfiles     {}\n",
        title(plan), plan.settings.model->name, axis_text(plan.window.x), axis_text(plan.window.y), numerics(plan),
        plan.job.schedule.steps, plan.job.schedule.t_max, plan.mirror.holds() ? ", mirrored" : "", engine.description(),
        cost.is_upper_bound ? "at most" : "about", duration_text(cost.seconds), count_text(cost.steps),
        bytes_text(memory), join(files.names(), ", ")));
    if (const std::optional<PilotReport> report = plan.recipe.resolved->pilot)
        print(fmt::format("pilot     {}\n", summary_of(*report, plan.job.schedule.t_max)));
    if (arguments.has("--check")) print("check     follows the map, and takes time of its own\n");
}

// Explains a picture that is emptier or stranger than its maker may expect.
void remark_on(const Plan& plan, const RenderStats& stats) {
    if (stats.failed > 0) {
        warn({fmt::format("the integration failed in {} of {} pixels, which hold NaN; {}", stats.failed, stats.pixels,
                          advice_on_failures(plan.settings))});
    }
    if (const std::string remark = stats.remark(plan); !remark.empty()) note("note: " + remark);
}

void make_map(const Arguments& arguments, Ranks& ranks) {
    const std::vector<std::string> names = arguments.all("-o");
    std::vector<std::filesystem::path> paths(names.begin(), names.end());
    if (ranks.size > 1 && !store_among(paths))
        throw InputError("{} ranks share their work through a store; add -o NAME.zarr", ranks.size);
    EngineChoice choice = arguments.engine_choice();
    choice.local_rank = ranks.local_rank;
    choice.local_size = ranks.local_size;

    const std::optional<std::filesystem::path> store = store_among(paths);
    if (!ranks.is_leader()) {
        if (store && !arguments.has("--dry-run")) help_fill_store(*store, *open_engine(choice).engine, ranks);
        return;
    }
    const Recipe recipe =
        store ? resuming(arguments.with_measure().recipe(), *store) : arguments.with_measure().recipe();
    const Stopwatch stopwatch;
    const auto if_exists = paths.empty() ? OutputFile::IfExists::pick_new_name : OutputFile::IfExists::replace;
    if (paths.empty()) paths = {descriptive_name(draft_plan(recipe))};
    MapFiles::check(recipe, paths, if_exists);
    const OpenEngine engine = open_engine(choice);
    const Plan plan = make_plan(recipe, Progress("planning").control());
    MapFiles files(plan, paths, if_exists);
    files.warn = choice.warn;
    if (!files.has_picture_settings()) {
        arguments.refuse({"--channel", "--palette", "--range", "--figure", "--dpi"},
                         "a NumPy file holds values, and no picture");
        if (arguments.is_typed("--samples") && recipe.number("samples") > 1)
            warn({"a NumPy file holds the pendulum at each pixel's centre; a .zarr store keeps all --samples"});
    }
    warn(plan.warnings);
    remark_on_shape(plan);
    if (arguments.has("--dry-run")) return describe(plan, engine, files, arguments, stopwatch.seconds());

    Progress progress(title(plan));
    const RenderStats stats = files.write(*engine.engine, progress.control(), &ranks);
    const double elapsed = progress.stop();
    remark_on(plan, stats);
    note_pilot(plan.recipe.resolved->pilot, plan.job.schedule.t_max);
    const std::string heading =
        fmt::format("{} of {}, {}", title(plan), axis_text(plan.window.x), axis_text(plan.window.y));
    note(stats.pixels == 0 ? fmt::format("{}, {} -> {}", heading, numerics(plan), join(files.names(), ", "))
                           : fmt::format("{}, {}, {} steps in {} on {} -> {}", heading, numerics(plan),
                                         count_text(static_cast<double>(stats.steps)), duration_text(elapsed),
                                         (ranks.size > 1 ? fmt::format("{} ranks, the first on ", ranks.size) : "") +
                                             engine.description(),
                                         join(files.names(), ", ")));

    JsonFields fields =
        plan_fields(plan, *engine.engine, files) + JsonFields{{"steps", stats.steps},
                                                              {"compute_seconds", stats.seconds},
                                                              {"failed_pixels", stats.failed},
                                                              {"escaping_pixels", stats.escapes},
                                                              {"cannot_exist_pixels", stats.cannot_exist},
                                                              {"cannot_flip_pixels", stats.cannot_flip},
                                                              {"not_by_t_max_pixels", stats.not_by_t_max}};
    if (arguments.has("--check")) {
        const CheckReport check = check_map(plan, *engine.engine, Progress("check").control());
        note("check: " + check.summary(plan.job.schedule.t_max));
        fields = fields + JsonFields{{"check_pixels", static_cast<std::uint64_t>(check.pixels)},
                                     {"check_agreeing", check.agreeing},
                                     {"check_horizon_seconds", check.horizon}};
    }
    if (arguments.has("--json")) print_json(fields);
}

void run_map(const Arguments& arguments) {
    const std::unique_ptr<Ranks> ranks = join_ranks();
    if (ranks->size == 1) return make_map(arguments, *ranks);
    if (const int status =
            status_of(fmt::format("pendula, rank {}", ranks->rank), [&] { make_map(arguments, *ranks); });
        status != 0)
        ranks->abandon(status);
}

std::string epilogue() {
    std::string text = "Measures:\n";
    for (const MeasureEntry& measure : measures()) {
        text += help_row(measure.name, fmt::format("{} [--t-max {}, --palette {}]", measure.description,
                                                   measure.default_t_max, measure.default_palette));
    }
    return text + R"(
Examples:
  pendula map flip -o flip.png
  pendula map flip --center 100,52 --span 20 --size 1920x1080 --samples 3 -o detail.png -o detail.npy
  pendula map --from detail.png --size 8192 --dpi 300 -o poster.png
  pendula map lyapunov --axes theta1,m2:log --check -o islands.png
  pendula map --preset heyl --dry-run
)";
}

}  // namespace

Command map_command() {
    return {"map",
            {"pendula map [MEASURE] [OPTIONS]", "Render a map: one pendulum a pixel.",
             with_engine_options(
                 {{"MEASURE", "NAME", "what each pixel shows, from the list below [flip]"},
                  {"-o", "FILE",
                   "a .png picture, .npy values, an .npz with the status and axes too, a .toml recipe or a .zarr "
                   "store that resumes; repeatable [a new PNG, named for the map]"},
                  from_option,
                  preset_option,
                  {"--dry-run", "", "print the plan, with estimated time and memory, and write nothing"},
                  {"--check", "", "compute a sample of pixels again, precisely, and report how far they agree"},
                  json_option}),
             [](const Parameter& each) { return each.name != "measure" && each.group != Group::scene; }, epilogue()},
            run_map};
}

}  // namespace pendula::cli
