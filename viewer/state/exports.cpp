#include "viewer/state/exports.hpp"

#include <fmt/format.h>

#include "host/draw/figure.hpp"
#include "host/map_files.hpp"
#include "host/png.hpp"
#include "host/recipe_file.hpp"

namespace pendula::viewer {

namespace {

// Returns the name that it got.
std::string write_new_file(const std::string& name, std::string_view bytes) {
    OutputFile file(name, OutputFile::IfExists::pick_new_name);
    file.append(bytes);
    file.commit();
    return file.path().string();
}

// The viewer has opened with this choice, so it can fail only if the GPUs have gone since.
OpenEngine engine_for(const EngineChoice& choice) {
    try {
        return open_engine(choice);
    } catch (const std::runtime_error&) {
        return open_engine({.backend = "cpu", .simd = choice.simd, .threads = choice.threads});
    }
}

}  // namespace

void Exports::save_section(std::shared_ptr<const Section> section, const Recipe& recipe) {
    quick_.waiting.emplace_back([section = std::move(section), recipe](const Control&, const auto& publish) {
        publish(write_new_file(fmt::format("section-{}J.png", section->energy()),
                               encode_png(section_figure(*section, recipe, 1600), to_toml(recipe))));
    });
}

void Exports::save_view(const Recipe& recipe, const MapView& view) {
    const std::string name = descriptive_name(outline_plan(recipe));
    const PicturePtr picture = view.current();
    if (!picture || !picture->is_final || view.is_busy() || picture->tile.samples != recipe.number("samples")) {
        return export_map(recipe, view, name, OutputFile::IfExists::pick_new_name);
    }

    Plan plan = *picture->plan;
    plan.recipe = recipe;
    plan.recipe.resolved = picture->plan->recipe.resolved;
    plan.set_range(picture->fitting_range);
    quick_.waiting.emplace_back([name, plan, picture, colours = view.painting().colours,
                                 image = view.painting().layers.back().image](const Control&, const auto& publish) {
        publish(write_new_file(name, encode_map(*image, plan, *colours, picture->counts.failed > 0)));
    });
}

void Exports::export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                         OutputFile::IfExists if_exists) {
    const MapFiles refuses_what_it_cannot_write(outline_plan(recipe), {path}, if_exists);
    const std::optional<ValueRange> range =
        view.current() ? std::optional(view.current()->fitting_range) : std::nullopt;
    slow_.waiting.emplace_back([=, choice = choice_](const Control& control, const auto& publish) {
        Plan plan = make_plan(recipe, control.part(0, 0));
        if (range && recipe.is_auto("range")) plan.set_range(*range);
        MapFiles files(plan, {path}, if_exists);
        files.write(*engine_for(choice).engine, control);
        publish(files.names().front());
    });
}

void Exports::export_trajectory(const TracePlan& plan) {
    quick_.waiting.emplace_back([plan](const Control& control, const auto& publish) {
        OutputFile file("trajectory.csv", OutputFile::IfExists::pick_new_name);
        const double t_max = plan.job.schedule.t_max;
        const RowTimes times(t_max, std::clamp(0.01, t_max / 1e6, t_max / 100));
        write_trace_csv(
            plan, *plan.trajectory(control), times, [&](std::string_view text) { file.append(text); }, control);
        file.commit();
        publish(file.path().string());
    });
}

std::vector<std::string> Exports::update() {
    std::vector<std::string> finished;
    for (Queue* queue : {&quick_, &slow_}) {
        std::ranges::move(queue->writer.take(), std::back_inserter(finished));
        if (queue->waiting.empty() || queue->writer.is_busy()) continue;
        queue->writer.submit(std::move(queue->waiting.front()));
        queue->waiting.pop_front();
    }
    return finished;
}

std::optional<std::string> Exports::take_error() {
    const std::optional<std::string> error = quick_.writer.take_error();
    return error ? error : slow_.writer.take_error();
}

void Exports::cancel() {
    slow_.waiting.clear();
    slow_.writer.cancel();
}

}  // namespace pendula::viewer
