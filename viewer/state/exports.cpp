#include "viewer/state/exports.hpp"

#include "host/map_files.hpp"

namespace pendula::viewer {

void Exports::save_view(const Recipe& recipe, const MapView& view) {
    const std::string name = descriptive_name(outline_plan(recipe));
    const PicturePtr picture = view.current();
    if (!picture || !picture->is_final || view.is_busy() || picture->tile.samples != recipe.number("samples")) {
        return export_map(recipe, view, name, OutputFile::IfExists::pick_new_name);
    }

    Plan plan = *picture->plan;
    plan.recipe = recipe;
    plan.set_range(view.painting().colours->range());
    queue_.emplace_back([name, plan, picture, colours = view.painting().colours,
                         image = view.painting().layers.back().image](const Control&, const auto& publish) {
        OutputFile file(name, OutputFile::IfExists::pick_new_name);
        file.append(encode_map(*image, plan, *colours, picture->has_failures));
        file.commit();
        publish(file.path().string());
    });
}

void Exports::export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                         OutputFile::IfExists if_exists) {
    const MapFiles refuses_what_it_cannot_write(outline_plan(recipe), {path}, if_exists);
    const std::optional<ValueRange> range =
        view.current() ? std::optional(view.current()->fitting_range) : std::nullopt;
    queue_.emplace_back([=, choice = choice_](const Control& control, const auto& publish) {
        Plan plan = make_plan(recipe, control.part(0, 0));
        if (range && recipe.is_auto("range")) plan.set_range(*range);
        MapFiles files(plan, {path}, if_exists);
        files.write(*open_engine(choice).engine, control);
        publish(files.names().front());
    });
}

void Exports::export_trajectory(const TracePlan& plan) {
    queue_.emplace_back([plan](const Control& control, const auto& publish) {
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
    std::vector<std::string> finished = writer_.take();
    if (!queue_.empty() && !writer_.is_busy()) {
        writer_.submit(std::move(queue_.front()));
        queue_.pop_front();
    }
    return finished;
}

void Exports::cancel() {
    queue_.clear();
    writer_.cancel();
}

}  // namespace pendula::viewer
