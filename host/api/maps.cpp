// The library's settings, engines, maps and runs.
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/api/inside.hpp"
#include "host/base/text.hpp"
#include "host/files/load_recipe.hpp"
#include "host/files/map_files.hpp"
#include "host/recipe/toml.hpp"
#include "host/tune/check.hpp"
#include "host/tune/list_plan.hpp"
#include "host/tune/planner.hpp"

namespace pendula::api {
namespace {

static_assert(std::ranges::equal(std::array{Status::ok, Status::not_by_t_max, Status::cannot_flip, Status::failed,
                                            Status::escapes, Status::cannot_exist},
                                 std::array{pendula::Status::ok, pendula::Status::not_by_t_max,
                                            pendula::Status::cannot_flip, pendula::Status::failed,
                                            pendula::Status::escapes, pendula::Status::cannot_exist},
                                 {}, std::to_underlying<Status>, std::to_underlying<pendula::Status>));

bool is_any(const Parameter& /*each*/) {
    return true;
}

Plan public_plan(const pendula::Recipe& recipe, const Control& control) {
    return Plan(std::make_shared<const Plan::Inner>(pendula::make_plan(recipe, inside(control))));
}

void append(Results& all, const pendula::Results& more) {
    for (std::size_t i = 0; i < more.count(); ++i) {
        for (int channel = 0; channel < more.format().channels; ++channel) all.values.push_back(more.value(i, channel));
        all.status.push_back(static_cast<Status>(more.status(i)));
    }
}

Results with_room_for(std::size_t samples, const Settings& settings, const std::vector<std::string>& warnings,
                      const std::optional<PilotReport>& pilot) {
    Results results{.channels = columns_of(settings.channels), .warnings = public_warnings(warnings)};
    if (pilot) results.pilot = {pilot->starts, pilot->steady, pilot->right, pilot->horizon};
    results.values.reserve(samples * settings.channels.size());
    results.status.reserve(samples);
    return results;
}

StartColumn checked_column(const Column& given, std::size_t rows, const ModelEntry& model) {
    const std::optional<StartColumn> column = find_column(given.name, model);
    if (!column)
        throw pendula::InputError("{} is no start value or parameter of the {} model{}", in_quotes(given.name),
                                  model.name, suggestion(given.name, names_of(quantities_of(model))));
    if (given.values.size() != rows)
        throw pendula::InputError("{} has {} values, and the first column {}", given.name, given.values.size(), rows);
    const auto bad = std::ranges::find_if_not(given.values, [&](double value) { return column->allows(value); });
    if (bad == given.values.end()) return *column;
    throw pendula::InputError("@{} must be {}, got {} at index {}", column->row->name, column->row->allowed_range(),
                              *bad, bad - given.values.begin());
}

// Calls take(values, share before, share), with the rows one after another.
void for_each_batch(const std::vector<Column>& columns, const auto& take) {
    constexpr std::size_t batch_rows = 1 << 22;
    const std::size_t rows = columns.front().values.size();
    std::vector<double> values;
    for (std::size_t first = 0; first < rows; first += batch_rows) {
        const std::size_t end = std::min(first + batch_rows, rows);
        values.clear();
        for (std::size_t row = first; row < end; ++row) {
            for (const Column& column : columns) values.push_back(column.values[row]);
        }
        take(values, static_cast<double>(first) / static_cast<double>(rows),
             static_cast<double>(end - first) / static_cast<double>(rows));
    }
}

}  // namespace

pendula::Recipe inside(const Recipe& recipe, bool (*takes)(const Parameter&), const pendula::Recipe& base) {
    // The model decides which other names there are.
    pendula::Recipe result = base.blank();
    for (const auto& [name, text] : recipe) {
        if (standard_name(name) == "model") result.set_model(load_model(text));
    }
    for (const auto& [name, text] : recipe) {
        if (standard_name(name) == "model") continue;
        const Parameter& row = result.parameter(name);
        if (!takes(row)) throw pendula::InputError("@{} has no effect on this call", row.name);
        result.set(name, row.kind == Kind::size ? replaced(text, ",", "x") : text);
    }
    return result;
}

std::vector<std::string> public_warnings(std::vector<std::string> warnings) {
    for (std::string& warning : warnings) warning = spelt(warning);
    return warnings;
}

Setting::Setting(std::string name, std::initializer_list<double> numbers)
    : Setting(std::move(name), fmt::format("{}", fmt::join(std::span(numbers), ","))) {}

OpenEngine open_engine(const EngineChoice& choice) {
    return with_public_errors([&] {
        if (choice.threads < 0)
            throw pendula::InputError("@threads must be positive, or 0 for all, got {}", choice.threads);
        return OpenEngine{std::make_shared<Engine>(pendula::open_engine(
            {.backend = choice.backend, .simd = choice.simd, .threads = choice.threads, .devices = choice.devices}))};
    });
}

std::string OpenEngine::description() const {
    return engine->description();
}

Plan make_plan(const Recipe& recipe, const Control& control) {
    return with_public_errors([&] { return public_plan(inside(recipe, is_any), control); });
}

Plan load_plan(const std::filesystem::path& file, const Recipe& changes, const Control& control) {
    return with_public_errors([&] {
        const pendula::Recipe base = load_recipe(file).as_map();
        return public_plan(base.overridden_by(inside(changes, is_any, base)), control);
    });
}

std::vector<double> Plan::x() const {
    return inner_->window.x.pixel_centers();
}

std::vector<double> Plan::y() const {
    return inner_->window.y.pixel_centers();
}

std::string Plan::recipe() const {
    return to_toml(inner_->recipe);
}

double Field::at(int col, int row, int channel) const {
    if (!Rect{0, 0, width, height}.contains({col, row}) || channel < 0 || channel >= std::ssize(channels))
        throw std::out_of_range(fmt::format("the map has no pixel {},{} in channel {}", col, row, channel));
    const std::size_t sample = static_cast<std::size_t>(row) * width + col;
    return status[sample] == Status::cannot_flip ? -infinity : value(sample, channel);
}

Field render_field(const Plan& plan, Engine& engine, const Control& control) {
    return with_public_errors([&] {
        const pendula::Field computed = pendula::render_field(plan.inner(), *engine.engine, inside(control));
        Field field{with_room_for(computed.count(), plan.inner().settings, plan.inner().warnings,
                                  plan.inner().recipe.resolved->pilot),
                    computed.size.width, computed.size.height};
        append(field, computed);
        return field;
    });
}

struct MapFiles::Inner : pendula::MapFiles {
    using pendula::MapFiles::MapFiles;
};

MapFiles::MapFiles(const Plan& plan, const std::vector<std::filesystem::path>& paths)
    : inner_(with_public_errors([&] { return std::make_shared<Inner>(plan.inner(), paths); })) {}

void MapFiles::write(Engine& engine, const Control& control) {
    with_public_errors([&] { inner_->write(*engine.engine, inside(control)); });
}

Check check(const Plan& plan, Engine& engine, const Control& control) {
    const CheckReport report =
        with_public_errors([&] { return check_map(plan.inner(), *engine.engine, inside(control)); });
    return {report.agreeing, report.horizon};
}

Results run(const Recipe& recipe, const std::vector<Column>& starts, Engine& engine, const Control& control) {
    return with_public_errors([&] {
        const pendula::Recipe given = inside(recipe, is_of_any_start);
        std::vector<StartColumn> columns;
        columns.reserve(starts.size());
        for (const Column& each : starts)
            columns.push_back(checked_column(each, starts.front().values.size(), given.model()));
        if (columns.empty()) refuse_no_columns(given.model());
        check_columns(columns, given, given);

        StartList list(settings_of(given), columns);
        for_each_batch(starts, [&](std::span<const double> batch, double, double) { list.survey(batch); });
        list.end_survey();
        const ListPlan plan = plan_list(list, {control.stop});
        Results all = with_room_for(list.rows(), list.settings(), plan.warnings, plan.pilot);
        pendula::Results results;
        for_each_batch(
            starts, [&, whole = inside(control)](std::span<const double> batch, double before, double share) {
                engine.engine->run(plan.job, list.starts_of(batch).source(), results, whole.part(before, share));
                append(all, results);
            });
        return all;
    });
}

}  // namespace pendula::api
