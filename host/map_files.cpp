#include "host/map_files.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/draw/figure.hpp"
#include "host/error.hpp"
#include "host/npy.hpp"
#include "host/paint.hpp"
#include "host/png.hpp"
#include "host/recipe_file.hpp"
#include "host/store/fill.hpp"
#include "host/store/zarr.hpp"
#include "host/survey.hpp"
#include "host/text.hpp"

namespace pendula {

MapFiles::MapFiles(Plan plan, const std::vector<std::filesystem::path>& paths, OutputFile::IfExists if_exists)
    : plan_(std::move(plan)) {
    store_ = store_among(paths);
    if (store_) ZarrStore::check_fits(*store_, plan_);
    for (const std::filesystem::path& path : paths) {
        if (store_among({path})) continue;
        const std::string extension = checked_extension(path, {".png", ".npy", ".toml", ".zarr"});
        if (extension == ".png") check_picture_size(plan_.recipe);
        if (extension == ".npy") check_npy_size(plan_.window.size());
        auto& group = extension == ".png" ? pictures_ : extension == ".npy" ? arrays_ : recipes_;
        group.push_back(&files_.emplace_back(path, if_exists));
    }
}

std::vector<int> MapFiles::passes() const {
    const auto samples = static_cast<int>(plan_.recipe.number("samples"));
    std::vector<int> passes;
    if (!arrays_.empty()) passes.push_back(1);
    if ((!pictures_.empty() || store_) && (samples > 1 || arrays_.empty())) passes.push_back(samples);
    return passes;
}

double MapFiles::memory_needed(const Engine& engine) const {
    if (passes().empty()) return 0;
    const double pixels = plan_.window.size().pixels();
    const double tile_samples = std::min<double>(engine.batch_size(), pixels * passes().back() * passes().back());
    // A tile and its mirror image; and a picture, the encoder's copy of it, and the compressed result.
    return tile_samples * (store_ ? 4 : 2) * sizeof(double) + (pictures_.empty() ? 0 : pixels * 3 * 3);
}

// With a store, the other files take their values from it.
RenderStats MapFiles::run_pass(int samples, Engine& engine, Crew& crew, const TileSink& sink, const Control& control) {
    if (!store_ || samples != passes().back()) {
        return render(plan_, engine, whole(plan_), samples, sink, control);
    }
    const RenderStats stats = fill_store(*store_, plan_, engine, crew, control);
    if (pictures_.empty() && (arrays_.empty() || samples > 1)) return stats;

    const ZarrStore store(*store_);
    const int side = 2 * store.chunk_side() / samples;  // pixels
    for (int row = 0; row < plan_.window.y.pixels; row += side) {
        for (int col = 0; col < plan_.window.x.pixels; col += side) {
            const Rect rect = intersection({col, row, side, side}, whole(plan_));
            sink({rect, samples,
                  store.read({col * samples, row * samples, rect.width * samples, rect.height * samples})});
        }
    }
    return stats;
}

RenderStats MapFiles::write(Engine& engine, const Control& control, Crew* crew) {
    Crew alone;
    if (crew == nullptr) crew = &alone;
    const Size size = plan_.window.size();
    std::vector<NpyWriter> writers;
    writers.reserve(arrays_.size());
    for (OutputFile* file : arrays_) writers.emplace_back(*file, size, plan_.job.precision);

    std::optional<ColourScale> colours;
    Image image;
    if (!plan_.range && (store_ || (!pictures_.empty() && !palette_of(plan_.recipe).has_bands))) {
        plan_.set_range(survey_range(plan_, engine, control.part(0, 0)));
    }
    if (!pictures_.empty()) {
        colours.emplace(plan_, plan_.range.value_or(ValueRange{}));
        image = Image(size);
    }

    const std::vector<int> all_passes = passes();
    double work = 0;
    for (const int samples : all_passes) work += samples * samples;
    RenderStats stats;
    double done = 0;
    for (const int samples : all_passes) {
        const auto sink = [&](const Tile& tile) {
            if (colours && samples == all_passes.back()) colours->paint(tile, image);
            if (samples > 1) return;
            for (NpyWriter& writer : writers) writer.write(tile);
        };
        const double share = samples * samples / work;
        const RenderStats earlier =
            std::exchange(stats, run_pass(samples, engine, *crew, sink, control.part(done, share)));
        stats.steps += earlier.steps;
        stats.seconds += earlier.seconds;
        done += share;
    }
    stats.check_shows_something(plan_);

    const std::string recipe = to_toml(plan_.recipe);
    for (OutputFile* file : recipes_) file->append(recipe);
    if (colours) {
        const std::string png = encode_map(image, plan_, *colours, stats.failed > 0);
        for (OutputFile* file : pictures_) file->append(png);
    }

    control.report(1);
    OutputFile::commit(files_);
    return stats;
}

std::vector<std::string> MapFiles::names() const {
    std::vector<std::string> names;
    if (store_) names.push_back(store_->string());
    for (const OutputFile& file : files_) names.push_back(file.path().string());
    return names;
}

std::optional<std::filesystem::path> store_among(const std::vector<std::filesystem::path>& paths) {
    std::optional<std::filesystem::path> store;
    for (const std::filesystem::path& given : paths) {
        const std::filesystem::path path = given.has_filename() ? given : given.parent_path();  // shells add a slash
        if (lowercase(path.extension().string()) != ".zarr") continue;
        if (store) throw InputError("-o takes only one .zarr store");
        store = path;
    }
    return store;
}

void check_picture_size(const Recipe& recipe) {
    check_png_size(recipe.size());
    if (recipe.text("figure") == "on") check_png_size(figure_size(recipe.size()));
}

std::string encode_map(const Image& map, const Plan& plan, const ColourScale& colours, bool has_failures) {
    const double dpi = plan.recipe.is_auto("dpi") ? 0 : plan.recipe.number("dpi");
    if (plan.recipe.text("figure") == "off") return encode_png(map, to_toml(plan.recipe), dpi);
    return encode_png(map_figure(map, plan, colours, has_failures), to_toml(plan.recipe), dpi);
}

std::string descriptive_name(const Plan& plan) {
    const auto& [x, y] = plan.window;
    std::string name = fmt::format("{}-{}", plan.recipe.measure().name, plan.recipe.model().name);
    if (!x.is_angle() || !y.is_angle()) name += fmt::format("-{}-{}", x.parameter->name, y.parameter->name);
    if (!plan.recipe.is_auto("center")) name += fmt::format("-at{:g}_{:g}", x.center.to_double(), y.center.to_double());
    if (!plan.recipe.is_auto("span")) name += fmt::format("-span{:.3g}", x.span.to_double());
    return name + fmt::format("-{}x{}.png", x.pixels, y.pixels);
}

}  // namespace pendula
