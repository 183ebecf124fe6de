#include "host/files/map_files.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/free_memory.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/files/map_picture.hpp"
#include "host/files/npy.hpp"
#include "host/files/npz.hpp"
#include "host/files/store/fill.hpp"
#include "host/files/store/resume.hpp"
#include "host/files/store/zarr.hpp"
#include "host/recipe/toml.hpp"

namespace pendula {
namespace {

// Through any links, and whether or not they exist yet.
bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
    std::error_code ignored;  // such a path is refused when it is opened
    const auto inner = weakly_canonical(absolute(file), ignored), outer = weakly_canonical(absolute(folder), ignored);
    return !outer.empty() && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

void read_tiles(const ZarrStore& store, const Plan& plan, int samples, const TileSink& sink) {
    const int height = 2 * store.chunk_side() / samples,
              width = height * std::clamp(worker_threads() / 4, 1, 4);  // pixels
    Tile tile{.samples = samples};
    for (int row = 0; row < plan.window.y.pixels; row += height) {
        for (int col = 0; col < plan.window.x.pixels; col += width) {
            tile.rect = intersection({col, row, width, height}, whole(plan));
            store.read({col * samples, row * samples, tile.rect.width * samples, tile.rect.height * samples},
                       tile.values);
            deliver(tile, plan, false, sink);
        }
    }
}

}  // namespace

MapFiles::MapFiles(Plan plan, const std::vector<std::filesystem::path>& paths, OutputFile::IfExists if_exists)
    : plan_(std::move(plan)) {
    store_ = store_among(paths);
    if (store_) ZarrStore::check_fits(*store_, plan_);
    for (const std::filesystem::path& path : paths) {
        if (store_among({path})) continue;
        const std::string extension = checked_extension(path, {".png", ".npy", ".npz", ".toml", ".zarr"});
        if (store_ && lies_in(path, *store_))
            throw InputError("{} lies inside the store, which holds only its own files", in_quotes(path.string()));
        if (extension == ".png") check_picture_size(plan_);
        if (extension == ".npy" || extension == ".npz") check_npy_size(plan_.window.size());
        auto& group = extension == ".png"   ? pictures_
                      : extension == ".npy" ? arrays_
                      : extension == ".npz" ? archives_
                                            : recipes_;
        group.push_back(&files_.emplace_back(path, if_exists));
    }
}

void MapFiles::check(const Recipe& recipe, const std::vector<std::filesystem::path>& paths,
                     OutputFile::IfExists if_exists) {
    MapFiles(Plan(draft_plan(recipe)), paths, if_exists).check_memory();
}

void MapFiles::check_memory() const {
    if (!pictures_.empty()) check_memory_is_free(MapPicture::memory_needed(plan_), "a PNG of this size");
}

std::vector<int> MapFiles::passes() const {
    const int samples = plan_.picture.samples;
    std::vector<int> passes;
    if (wants_arrays()) passes.push_back(1);
    if ((!pictures_.empty() || store_) && (samples > 1 || !wants_arrays())) passes.push_back(samples);
    return passes;
}

// With a store, the other files take their values from it.
RenderStats MapFiles::run_passes(Engine& engine, Ranks& ranks, const TileSink& paint, const Control& control) {
    std::optional<ZarrStore> store = store_ ? std::optional(ZarrStore::claim(*store_, plan_)) : std::nullopt;
    if (store && !adopt_plan(*store, plan_, engine, control.part(0, 0), warn) && plan_.recipe.resolved)
        plan_.recipe.resolved->numerics.reset();  // the other files get the store's values, whose plan is not known
    std::vector<NpyWriter> writers;
    writers.reserve(arrays_.size());
    for (OutputFile* file : arrays_) writers.emplace_back(*file, plan_);

    std::list<NpzWriter> archives;
    for (OutputFile* file : archives_) archives.emplace_back(*file, plan_);
    const std::vector<int> all_passes = passes();
    double work = 0;
    for (const int samples : all_passes) work += samples * samples;
    RenderStats stats;
    double done = 0;
    for (const int samples : all_passes) {
        const bool is_last = samples == all_passes.back();
        const auto sink = [&](const Tile& tile) {
            if (paint && is_last) paint(tile);
            if (samples > 1) return;
            for (NpyWriter& writer : writers) writer.write(tile);
            for (NpzWriter& archive : archives) archive.write(tile);
        };
        const double share = samples * samples / work;
        const RenderStats earlier = stats;
        if (store && is_last) {
            stats = fill_store(*store, plan_, engine, ranks, control.part(done, share));
            if (paint || (wants_arrays() && samples == 1)) read_tiles(*store, plan_, samples, sink);
        } else {
            stats = render(plan_, engine, whole(plan_), samples, sink, control.part(done, share));
        }
        stats.steps += earlier.steps;
        stats.seconds += earlier.seconds;
        done += share;
    }
    for (NpzWriter& archive : archives) archive.finish(plan_);
    return stats;
}

RenderStats MapFiles::write(Engine& engine, const Control& control, Ranks* ranks) {
    if (std::exchange(is_used_, true)) throw std::logic_error("a MapFiles writes once; make another to write again");
    check_memory();
    if (!plan_.picture.range && (store_ || (!pictures_.empty() && !plan_.picture.palette->has_bands))) {
        plan_.set_range(survey_range(plan_, engine, control.part(0, 0)));
    }
    std::optional<MapPicture> picture;
    TileSink paint;
    if (!pictures_.empty()) {
        picture.emplace(plan_);
        paint = [&](const Tile& tile) { picture->add(tile); };
    }

    Ranks alone;
    const RenderStats stats = run_passes(engine, ranks != nullptr ? *ranks : alone, paint, control);
    stats.check_shows_something(plan_);

    const std::string recipe = to_toml(plan_.recipe);
    for (OutputFile* file : recipes_) file->append(recipe);
    if (picture) {
        picture->write(plan_, stats.rare_statuses(), [&](std::string_view bytes) {
            for (OutputFile* file : pictures_) file->append(bytes);
        });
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
        if (store) throw InputError("@output takes only one .zarr store");
        store = path;
    }
    return store;
}

std::string descriptive_name(const Draft& plan) {
    const auto& [x, y] = plan.window;
    std::string name = fmt::format("{}-{}", plan.settings.measure->name, plan.settings.model->name);
    if (!x.is_angle() || !y.is_angle()) name += fmt::format("-{}-{}", x.parameter->name, y.parameter->name);
    if (!plan.recipe.is_auto("center")) name += fmt::format("-at{:g}_{:g}", x.center.to_double(), y.center.to_double());
    if (!plan.recipe.is_auto("span")) name += fmt::format("-span{:.3g}", x.span.to_double());
    return name + fmt::format("-{}x{}.png", x.pixels, y.pixels);
}

}  // namespace pendula
