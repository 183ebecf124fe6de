#include "host/studio/movie.hpp"

#include <algorithm>
#include <fstream>
#include <ranges>

#include "host/base/error.hpp"
#include "host/base/free_memory.hpp"
#include "host/files/png.hpp"
#include "host/picture/paint.hpp"
#include "host/recipe/toml.hpp"
#include "host/studio/resample.hpp"
#include "host/tune/pilot/pilot.hpp"
#include "host/tune/planner.hpp"
#include "host/tune/survey.hpp"

namespace pendula {
namespace {

// One stage's map, painted as at evenly spaced points from its start to its end. t_max and the colours differ little
// between neighbours, so blending those lets them change without a jump.
struct KeyFrame {
    Window window;
    std::vector<Image> paintings;
};

// An event's time does not depend on t_max, so one run serves all paintings. An average does.
bool is_one_run(const Recipe& first, const Recipe& last) {
    return first.measure().kind == ValueKind::event_time || first.text("t-max") == last.text("t-max");
}

struct StagePlan {
    double first, last;  // progress
    int intervals = 0;   // between its key frame's paintings; 0 when every frame is computed instead
    int runs = 0;        // that the key frame takes
};

StagePlan stage_of(const Journey& journey, const Footage& footage, int index) {
    constexpr double most_intervals = 8;
    constexpr int frames_a_run = 4;  // in cost
    const int stages = journey.stages();
    const StagePlan stage{1.0 * index / stages, (index + 1.0) / stages};
    const double intervals = journey.intervals_between(stage.first, stage.last);
    if (journey.is_sweep() || !journey.moves_window() || !(intervals <= most_intervals)) return stage;
    const int runs = is_one_run(journey.at(stage.first), journey.at(stage.last)) ? 1 : static_cast<int>(intervals) + 1;
    if (footage.frames <= frames_a_run * runs * stages) return stage;
    return {stage.first, stage.last, static_cast<int>(intervals), runs};
}

class Filming {
  public:
    Filming(const Journey& journey, std::filesystem::path key_folder, Engine& engine)
        : journey_(journey), key_folder_(std::move(key_folder)), engine_(engine) {}

    Recipe recipe_at(double progress) const { return with_range(journey_.at(progress), progress); }

    Image frame_at(double progress, const Control& control) {
        return std::move(paint({recipe_at(progress)}, control)[0]);
    }

    KeyFrame key_frame(const StagePlan& stage, const Control& control) {
        std::vector<Recipe> recipes;
        for (int point = 0; point <= stage.intervals; ++point) {
            const double progress = std::lerp(stage.first, stage.last, 1.0 * point / stage.intervals);
            recipes.push_back(with_range(journey_.covering(stage.first, stage.last), progress));
            recipes.back().set("t-max", journey_.at(progress).text("t-max"));
        }
        KeyFrame key{Window(axes_of(recipes[0]))};
        if (std::ranges::all_of(recipes,
                                [&](const Recipe& each) { return load(each, key.paintings.emplace_back()); })) {
            ++stats.keys_reused;
            return key;
        }

        key.paintings.clear();
        const Size size = key.window.size();
        check_memory_is_free(
            size.pixels() * sizeof(Rgb) * static_cast<double>(recipes.size()) + png_encoding_bytes(size),
            "a key frame");
        if (stage.runs == 1) key.paintings = paint(recipes, control);
        for (int run = 0; stage.runs > 1 && run < stage.runs; ++run)
            key.paintings.push_back(
                std::move(paint({recipes[run]}, control.part(1.0 * run / stage.runs, 1.0 / stage.runs))[0]));
        for (std::size_t i = 0; i < recipes.size(); ++i)
            write_file(path_of(recipes[i]), encode_png(key.paintings[i], to_toml(recipes[i])));
        return key;
    }

    MovieStats stats;

  private:
    Recipe with_range(Recipe recipe, double progress) const {
        const ValueRange range = journey_.range_at(progress);
        if (!picture_of(recipe).palette->has_bands)
            recipe.set("range", fmt::format("{:.12g},{:.12g}", range.low, range.high));
        return recipe;
    }

    // The recipes differ at most in their range and t_max.
    std::vector<Image> paint(const std::vector<Recipe>& recipes, const Control& control) {
        const auto t_max_of = [](const Recipe& recipe) { return recipe.number("t-max"); };
        const Plan plan = make_plan(std::ranges::max(recipes, {}, t_max_of), {control.stop});
        stats.pilot = plan.recipe.resolved->pilot;
        stats.t_max = plan.settings.t_max;
        if (stats.pilot && stats.warnings.empty()) warn_if_broken(*stats.pilot, plan.settings, stats.warnings);
        const auto scale_of = [](const Recipe& recipe) { return ColourScale(draft_plan(recipe)); };
        const std::vector scales(std::from_range, recipes | std::views::transform(scale_of));
        std::vector<Image> images(recipes.size(), Image(plan.window.size()));
        const auto sink = [&](const Tile& tile) {
            for (std::size_t i = 0; i < images.size(); ++i) scales[i].paint(tile, images[i]);
        };
        render(plan, engine_, whole(plan), plan.picture.samples, sink, control).check_shows_something(plan);
        ++stats.maps_computed;
        return images;
    }

    std::filesystem::path path_of(const Recipe& recipe) const {
        return key_folder_ / fmt::format("key-{:016x}.png", std::hash<std::string>()(to_toml(recipe)));
    }

    bool load(const Recipe& recipe, Image& image) const {
        try {
            std::ifstream file(path_of(recipe), std::ios::binary);
            if (recipe_in_png(file) != to_toml(recipe)) return false;
            image = read_png(path_of(recipe));
            return image.size == recipe.size();
        } catch (const InputError&) {
            return false;  // missing or damaged: compute it again
        }
    }

    const Journey& journey_;
    std::filesystem::path key_folder_;
    Engine& engine_;
};

// The frame at a share of the way through a key frame's stage. At first, the `earlier` key frame fades out.
Image cut_frame(const KeyFrame& key, const KeyFrame& earlier, const Window& view, double into_stage) {
    constexpr double fade = 0.15;  // of a stage
    const double position = into_stage * static_cast<double>(key.paintings.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(position), key.paintings.size() - 2);
    std::vector<Exposure> exposures{{&key.paintings[before], &key.paintings[before + 1],
                                     position - static_cast<double>(before), placement(key.window, view), 1}};
    if (!earlier.paintings.empty() && into_stage < fade) {
        const Box place = placement(earlier.window, view);
        const bool covers = place.inset(-0.5, -0.5, -0.5, -0.5).holds({0, 0}) && place.right() > view.x.pixels - 0.5 &&
                            place.bottom() > view.y.pixels - 0.5;
        exposures[0].weight = covers ? into_stage / fade : 1;
        if (covers)
            exposures.push_back(
                {&earlier.paintings.back(), &earlier.paintings.back(), 0, place, 1 - into_stage / fade});
    }
    return resampled(exposures, view.size());
}

}  // namespace

bool uses_keys(const Journey& journey, const Footage& footage) {
    for (int index = 0; index < std::min(journey.stages(), footage.frames); ++index) {
        if (stage_of(journey, footage, index).runs > 0) return true;
    }
    return false;
}

double estimated_seconds(const Journey& journey, const Footage& footage, Engine& engine) {
    constexpr int probes = 5;
    double seconds = 0;
    for (int probe = 0; probe < probes; ++probe) {
        const double progress = (probe + 0.5) / probes;
        const StagePlan stage = stage_of(journey, footage, static_cast<int>(progress * journey.stages()));
        const Plan plan = make_plan(stage.runs > 0 ? journey.covering(stage.first, stage.last) : journey.at(progress));
        const int maps = stage.runs > 0 ? stage.runs * journey.stages() : footage.frames;
        seconds += estimate_cost(plan, engine, plan.picture.samples).seconds * maps / probes;
    }
    return seconds;
}

MovieStats film(Journey journey, const Footage& footage, const std::filesystem::path& key_folder, Engine& engine,
                VideoWriter& video, const Control& control) {
    const int stages = journey.stages();
    journey.survey(std::clamp(stages, journey.is_sweep() || !journey.moves_window() ? 8 : 1, 200), engine,
                   control.part(0, 0));
    Filming filming(journey, key_folder, engine);
    filming.stats.uses_keys = uses_keys(journey, footage);
    if (filming.stats.uses_keys) {
        std::error_code ignored;
        std::filesystem::create_directory(key_folder, ignored);
        const OutputFile refuses_a_bad_folder(key_folder / "key.png");
    }

    KeyFrame earlier, key;
    int key_index = -1;
    for (int frame = 0; frame < footage.frames; ++frame) {
        const double progress = frame / std::max(1.0, footage.frames - 1.0);
        const int index = std::min(static_cast<int>(progress * stages), stages - 1);
        if (index != std::exchange(key_index, index)) {
            const StagePlan stage = stage_of(journey, footage, index);
            earlier = std::exchange(key, {});
            if (!earlier.paintings.empty())
                earlier.paintings.erase(earlier.paintings.begin(), earlier.paintings.end() - 1);
            if (stage.runs > 0) key = filming.key_frame(stage, control.part(stage.first, 0.6 / stages));
        }
        if (key.paintings.empty()) {
            video.add(filming.frame_at(progress, control.part(1.0 * frame / footage.frames, 1.0 / footage.frames)),
                      filming.recipe_at(progress));
            continue;
        }
        const double into_stage = progress * stages - index;
        control.report((index + 0.6 + 0.4 * into_stage) / stages);
        video.add(cut_frame(key, earlier, Window(axes_of(journey.at(progress))), into_stage),
                  filming.recipe_at(progress));
    }
    return filming.stats;
}

}  // namespace pendula
