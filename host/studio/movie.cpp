#include "host/studio/movie.hpp"

#include <algorithm>
#include <fstream>

#include "host/error.hpp"
#include "host/paint.hpp"
#include "host/png.hpp"
#include "host/recipe_file.hpp"
#include "host/studio/resample.hpp"
#include "host/survey.hpp"

namespace pendula {
namespace {

// One stage's map, painted as at its start and as at its end. Neighbours agree where they meet, so blending the two
// lets t_max and the colours change without a jump.
struct KeyFrame {
    Window window;
    std::array<Image, 2> paintings;
};

// A key frame costs four frames.
bool uses_keys(const Journey& journey, const Footage& footage) {
    return !journey.is_sweep() && footage.frames > 4 * journey.stages();
}

class Filming {
  public:
    Filming(const Journey& journey, std::filesystem::path key_folder, Engine& engine)
        : journey_(journey), key_folder_(std::move(key_folder)), engine_(engine) {}

    Recipe recipe_at(double progress) const { return with_range(journey_.at(progress), progress); }

    Image frame_at(double progress, const Control& control) {
        return std::move(paint({recipe_at(progress)}, control)[0]);
    }

    KeyFrame key_frame(double first, double last, const Control& control) {
        std::vector<Recipe> ends;
        for (const double progress : {first, last}) {
            ends.push_back(with_range(journey_.covering(first, last), progress));
            ends.back().set("t-max", journey_.at(progress).text("t-max"));
        }
        KeyFrame key{make_window(ends[0])};
        if (load(ends[0], key.paintings[0]) && load(ends[1], key.paintings[1])) {
            ++stats.keys_reused;
            return key;
        }

        // An event's time does not depend on t_max, so one run serves both ends. An average does.
        const bool is_one_run =
            ends[0].measure().kind == ValueKind::event_time || ends[0].text("t-max") == ends[1].text("t-max");
        std::vector<Image> images = is_one_run ? paint(ends, control) : paint({ends[0]}, control.part(0, 0.5));
        if (!is_one_run) images.push_back(std::move(paint({ends[1]}, control.part(0.5, 0.5))[0]));
        for (std::size_t end = 0; end < 2; ++end) {
            write_file(path_of(ends[end]), encode_png(images[end], to_toml(ends[end])));
            key.paintings.at(end) = std::move(images[end]);
        }
        return key;
    }

    MovieStats stats;

  private:
    Recipe with_range(Recipe recipe, double progress) const {
        const ValueRange range = journey_.range_at(progress);
        if (!palette_of(recipe).has_bands) recipe.set("range", fmt::format("{:.12g},{:.12g}", range.low, range.high));
        return recipe;
    }

    // The recipes differ at most in their range and t_max.
    std::vector<Image> paint(const std::vector<Recipe>& recipes, const Control& control) {
        const auto t_max_of = [](const Recipe& recipe) { return recipe.number("t-max"); };
        const Plan plan = make_plan(std::ranges::max(recipes, {}, t_max_of), {control.stop});
        std::vector<ColourScale> scales;
        for (const Recipe& recipe : recipes) {
            const Plan outline = outline_plan(recipe);
            scales.emplace_back(outline, outline.range.value_or(ValueRange{}));
        }
        std::vector<Image> images(recipes.size(), Image(plan.window.size()));
        const auto sink = [&](const Tile& tile) {
            for (std::size_t i = 0; i < images.size(); ++i) scales[i].paint(tile, images[i]);
        };
        render(plan, engine_, whole(plan), static_cast<int>(plan.recipe.number("samples")), sink, control)
            .check_shows_something(plan);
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

}  // namespace

double estimated_seconds(const Journey& journey, const Footage& footage, Engine& engine) {
    constexpr int probes = 5;
    const int stages = journey.stages();
    double seconds = 0;
    for (int probe = 0; probe < probes; ++probe) {
        const double progress = (probe + 0.5) / probes, stage = std::floor(progress * stages);
        const Plan plan = make_plan(uses_keys(journey, footage) ? journey.covering(stage / stages, (stage + 1) / stages)
                                                                : journey.at(progress));
        seconds += estimate_cost(plan, engine, static_cast<int>(plan.recipe.number("samples"))).seconds / probes;
    }
    return seconds * (uses_keys(journey, footage) ? stages : footage.frames);
}

MovieStats film(Journey journey, const Footage& footage, const std::filesystem::path& key_folder, Engine& engine,
                VideoWriter& video, const Control& control) {
    constexpr double fade = 0.15;  // of a stage, in which the last key frame gives way to the next
    const int stages = journey.stages();
    Filming filming(journey, key_folder, engine);
    filming.stats.uses_keys = uses_keys(journey, footage);
    if (filming.stats.uses_keys) {
        std::error_code ignored;
        std::filesystem::create_directory(key_folder, ignored);
        const OutputFile refuses_a_bad_folder(key_folder / "key.png");
    }
    journey.survey(std::clamp(stages, journey.is_sweep() ? 8 : 1, 200), engine, control.part(0, 0));

    KeyFrame earlier;
    KeyFrame key;
    int key_stage = -1;
    for (int frame = 0; frame < footage.frames; ++frame) {
        const double progress = frame / std::max(1.0, footage.frames - 1.0);
        if (!filming.stats.uses_keys) {
            video.add(filming.frame_at(progress, control.part(1.0 * frame / footage.frames, 1.0 / footage.frames)),
                      filming.recipe_at(progress));
            continue;
        }

        const int stage = std::min(static_cast<int>(progress * stages), stages - 1);
        if (stage != std::exchange(key_stage, stage)) {
            earlier = std::exchange(key, filming.key_frame(1.0 * stage / stages, (stage + 1.0) / stages,
                                                           control.part(1.0 * stage / stages, 0.6 / stages)));
        }
        const double into_stage = progress * stages - stage;
        control.report((stage + 0.6 + 0.4 * into_stage) / stages);

        const Window view = make_window(journey.at(progress));
        std::vector<Exposure> exposures{
            {key.paintings.data(), &key.paintings[1], into_stage, placement(key.window, view), 1}};
        if (stage > 0 && into_stage < fade) {
            const Box place = placement(earlier.window, view);
            const bool covers = place.inset(-0.5, -0.5, -0.5, -0.5).holds({0, 0}) &&
                                place.right() > view.x.pixels - 0.5 && place.bottom() > view.y.pixels - 0.5;
            exposures[0].weight = covers ? into_stage / fade : 1;
            if (covers)
                exposures.push_back({&earlier.paintings[1], &earlier.paintings[1], 0, place, 1 - into_stage / fade});
        }
        video.add(resampled(exposures, footage.size), filming.recipe_at(progress));
    }
    return filming.stats;
}

}  // namespace pendula
