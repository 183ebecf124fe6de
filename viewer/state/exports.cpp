#include "viewer/state/exports.hpp"

#include <fmt/format.h>

#include "host/files/map_files.hpp"
#include "host/files/map_picture.hpp"
#include "host/files/png.hpp"
#include "host/files/store/zarr.hpp"
#include "host/picture/figure.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/toml.hpp"
#include "host/tune/planner.hpp"

namespace pendula::viewer {

namespace {

Recipe resumed(const Recipe& recipe, const std::filesystem::path& path) {
    const std::optional<std::filesystem::path> store = store_among({path});
    return store ? resuming(recipe, *store) : recipe;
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

void Exports::export_section(const SectionView::Drawing& drawing, const Recipe& recipe, int width,
                             const std::filesystem::path& path, OutputFile::IfExists if_exists) {
    const bool is_table = checked_extension(path, {".png", ".csv"}) == ".csv";
    const auto file = std::make_shared<OutputFile>(path, if_exists);
    quick_.waiting.emplace_back([=](const Control&, const auto& publish) {
        if (is_table) {
            write_csv(drawing.section->table(), [&](std::string_view text) { file->append(text); });
        } else {
            file->append(encode_png(section_figure(*drawing.section, drawing.recipe, width), to_toml(recipe)));
        }
        file->commit();
        publish(file->path().string());
    });
}

bool Exports::start_saving(const Recipe& recipe, const MapView& view) {
    const PicturePtr picture = view.is_showing(recipe) ? view.current() : nullptr;
    const bool is_done = picture && picture->is_final;
    const bool will_serve = recipe.number("samples") <= most_screen_samples;
    if (!is_done && will_serve && view.is_showing(recipe) && view.is_busy()) return false;

    const std::string name = descriptive_name(draft_plan(recipe));
    if (!is_done || !will_serve) {
        queue_map(recipe, picture, name, OutputFile::IfExists::pick_new_name);
        return true;
    }
    quick_.waiting.emplace_back([name, recipe, picture](const Control&, const auto& publish) {
        Recipe planned = recipe;
        planned.resolved = picture->draft->recipe.resolved;
        const Draft plan = draft_plan(with_auto_range(planned, picture->fitting_range));
        const ColourScale colours(plan);
        Image image(plan.window.size());
        colours.paint(picture->tile, image);
        OutputFile file(name, OutputFile::IfExists::pick_new_name);
        write_map(image, plan, colours, picture->counts.rare_statuses(),
                  [&](std::string_view bytes) { file.append(bytes); });
        file.commit();
        publish(file.path().string());
    });
    return true;
}

void Exports::export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                         OutputFile::IfExists if_exists) {
    MapFiles::check(resumed(recipe, path), {path}, if_exists);
    queue_map(recipe, view.current(), path, if_exists);
}

void Exports::queue_map(const Recipe& recipe, const PicturePtr& on_screen, const std::filesystem::path& path,
                        OutputFile::IfExists if_exists) {
    const Recipe coloured = on_screen ? with_auto_range(recipe, on_screen->fitting_range) : recipe;
    slow_.waiting.emplace_back([=, choice = choice_](const Control& control, const auto& publish) {
        MapFiles files(make_plan(resumed(coloured, path), control.part(0, 0)), {path}, if_exists);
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

std::vector<std::string> Exports::update(const MapView& view) {
    std::erase_if(unsaved_views_, [&](const Recipe& recipe) { return start_saving(recipe, view); });
    std::vector<std::string> finished;
    for (Queue* queue : {&quick_, &slow_}) {
        std::ranges::move(queue->writer.take(), std::back_inserter(finished));
        if (queue->waiting.empty() || queue->writer.is_busy()) continue;
        queue->writer.submit(std::move(queue->waiting.front()));
        queue->waiting.pop_front();
    }
    return finished;
}

double Exports::progress(const MapView& view) const {
    if (slow_.is_busy()) return slow_.writer.progress();
    return unsaved_views_.empty() ? quick_.writer.progress() : view.progress();
}

std::optional<std::string> Exports::take_error() {
    const std::optional<std::string> error = quick_.writer.take_error();
    return error ? error : slow_.writer.take_error();
}

void Exports::cancel() {
    unsaved_views_.clear();
    slow_.waiting.clear();
    slow_.writer.cancel();
}

}  // namespace pendula::viewer
