#include "host/files/store/zarr.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/files/deflate.hpp"
#include "host/files/npy.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/toml.hpp"

namespace pendula {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int longest_side = 1000000;  // samples
constexpr const char* mask_folder = "cannot_flip";
constexpr const char* status_folder = "status";  // of a typed system, which has more kinds without a value

Size sample_size(const Recipe& recipe) {
    const auto samples = static_cast<int>(recipe.number("samples"));
    return {recipe.size().width * samples, recipe.size().height * samples};
}

Json attributes_of(const StoreFolder& folder) {
    Json attributes = Json::parse(folder.read(".zattrs").value_or(""), nullptr, false);
    if (!attributes.is_object() || !attributes["recipe"].is_string() ||
        !attributes["chunk_side"].is_number_unsigned()) {
        throw InputError("{} is not a store that Pendula wrote, or its .zattrs is damaged",
                         in_quotes(folder.path().string()));
    }
    if (attributes["pendula_store"] != store_format) {
        throw InputError("this version of Pendula reads store format {}, not {}; a newer one may", store_format,
                         attributes["pendula_store"].dump());
    }
    return attributes;
}

Recipe recipe_in(const StoreFolder& folder) {
    const std::string text = attributes_of(folder)["recipe"];
    return in_context([&] { return from_toml(text); }, "cannot read the recipe of {}",
                      in_quotes(folder.path().string()));
}

// A step or a precision may be given in one recipe and automatic in another, and come to the same.
bool is_compared_as_given(const Parameter& each) {
    return each.name != "dt" && each.name != "precision";
}

// A chunk holds all channels of its samples.
std::string array_metadata(Size size, int side, int channels, std::string_view type, const Json& fill) {
    return Json{{"zarr_format", 2},
                {"shape", shape_of(size, channels)},
                {"chunks", shape_of({side, side}, channels)},
                {"dtype", type},
                {"compressor", {{"id", "zlib"}, {"level", 1}}},
                {"fill_value", fill},
                {"order", "C"},
                {"filters", nullptr}}
        .dump(2);
}

std::string mask_name(const std::string& name) {
    return fmt::format("{}/{}", mask_folder, name);
}

std::string status_name(const std::string& name) {
    return fmt::format("{}/{}", status_folder, name);
}

// Through a local array, which cannot overlap them, so that the loop is vectorised.
std::string mask_of(std::span<const Status> statuses) {
    std::string mask;
    mask.reserve(statuses.size());
    std::array<char, 4096> run{};
    for (const auto part : statuses | std::views::chunk(run.size())) {
        std::ranges::transform(part, run.begin(),
                               [](Status status) { return static_cast<char>(status == Status::cannot_flip); });
        mask.append(run.data(), part.size());
    }
    return mask;
}

void decode(const StoreFolder& store, const std::string& name, std::span<std::byte> into) {
    const std::optional<std::string> bytes = store.read(name);
    if (!bytes)
        throw InputError("{0} is unfinished; finish it with: pendula map --from {0} -o {0}",
                         shell_word(store.path().string()));
    if (zlib_expand(*bytes, into)) return;
    throw InputError("the chunk {} is damaged; running the map again mends it",
                     in_quotes((store.path() / name).string()));
}

}  // namespace

std::string recipe_in_store(const fs::path& path) {
    return attributes_of(StoreFolder(path))["recipe"];
}

Recipe resuming(Recipe recipe, const fs::path& path) {
    Resolved resolved = resolved_of(recipe);
    if (resolved.numerics || !fs::exists(path / ".zattrs")) return recipe;
    const Resolved stored = resolved_of(ZarrStore(path).recipe());
    if (stored.map == resolved.map) {
        resolved.numerics = stored.numerics;
        resolved.pilot = stored.pilot;
    }
    recipe.resolved = resolved;
    return recipe;
}

ZarrStore::ZarrStore(const fs::path& path) : ZarrStore(std::make_shared<const StoreFolder>(path)) {}

ZarrStore::ZarrStore(std::shared_ptr<const StoreFolder> folder)
    : folder_(std::move(folder)),
      recipe_(recipe_in(*folder_)),
      size_(sample_size(recipe_)),
      side_(attributes_of(*folder_)["chunk_side"]),
      has_mask_(recipe_.measure().has_barrier) {
    const std::optional<StoredNumerics> numerics = recipe_.resolved ? recipe_.resolved->numerics : std::nullopt;
    if (!numerics || side_ < 1 || side_ > 4096)
        throw InputError("the .zattrs of {} has been altered", in_quotes(folder_->path().string()));
    format_ = {numerics->precision, static_cast<int>(channels_of(recipe_.model(), recipe_.measure()).size())};
}

void ZarrStore::check_fits(const fs::path& path, const Draft& plan) {
    const Size size = sample_size(plan.recipe);
    if (std::max(size.width, size.height) > longest_side) {
        throw InputError("@size with @samples gives {}x{} values; a store holds up to {} a side", size.width,
                         size.height, longest_side);
    }
    if (!fs::exists(path)) {
        const OutputFile refuses_a_bad_folder(path, OutputFile::IfExists::pick_new_name);
        return;
    }
    if (!fs::is_directory(path))
        throw InputError("cannot write {}: it is a file, and a store is a folder", in_quotes(path.string()));
    if (access(path.c_str(), W_OK) != 0)
        throw InputError("cannot write {}: the folder is read-only", in_quotes(path.string()));
    if (const auto folder = std::make_shared<const StoreFolder>(path); !folder->is_empty())
        ZarrStore(folder).check_holds(plan);
}

void ZarrStore::check_holds(const Draft& plan) const {
    const std::string path = folder_->path().string();
    const std::string remedy =
        fmt::format("it is left untouched, and `pendula map --from {0} -o {0}` resumes it", shell_word(path));
    MapIdentity ours = identity_of(recipe_), theirs = identity_of(plan.recipe);
    ours["samples"] = recipe_.text("samples");
    theirs["samples"] = plan.recipe.text("samples");
    if (const std::optional<std::string_view> name = difference(ours, theirs, is_compared_as_given)) {
        throw InputError("{} holds another map, with {} {} and not {}; {}", in_quotes(path), *name, ours[*name],
                         theirs[*name], remedy);
    }

    if (!resolved_of(plan.recipe).numerics) return;  // they are still to be chosen
    const Draft draft = draft_plan(recipe_);
    const StoredNumerics stored = draft.numerics(), planned = plan.numerics();
    const bool is_whole = resolved_of(draft.recipe).has_whole_plan();
    if (is_whole ? stored == planned : stored.dt == planned.dt && stored.precision == planned.precision) return;
    throw InputError("{} was begun with other numerics ({}, dt {} s); {}", in_quotes(path),
                     precision_name(stored.precision), step_text(draft.job), remedy);
}

bool ZarrStore::has_whole_plan() const {
    return resolved_of(draft_plan(recipe_).recipe).has_whole_plan();
}

void ZarrStore::clear() const {
    for (int row = 0; row < chunks().height; ++row) {
        for (int col = 0; col < chunks().width; ++col) folder_->remove(chunk_name(col, row));
    }
}

void ZarrStore::record(const Recipe& recipe) {
    Json attributes = attributes_of(*folder_);
    attributes["recipe"] = to_toml(recipe_ = recipe);
    folder_->write(".zattrs", attributes.dump(2));
}

ZarrStore ZarrStore::claim(const fs::path& path, const Draft& plan) {
    check_fits(path, plan);
    fs::create_directory(path);
    const auto folder = std::make_shared<StoreFolder>(path);
    folder->claim();

    const Size size = sample_size(plan.recipe);
    if (folder->is_empty()) {
        // Small enough for the ranks of a cluster to share, and large enough for a file system.
        const int side =
            std::clamp<int>(std::bit_floor(static_cast<unsigned>(std::sqrt(size.pixels()) / 8)), 128, 1024);
        folder->write(
            ".zattrs",
            Json{{"pendula_store", store_format}, {"chunk_side", side}, {"recipe", to_toml(plan.recipe)}}.dump(2));
    }
    ZarrStore store(folder);
    store.check_holds(plan);  // another job may have begun it since the first look

    folder->write(".zarray",
                  array_metadata(size, store.side_, store.format_.channels, value_type(store.format_), "NaN"));
    if (plan.settings.model->is_typed()) {
        folder->make_folder(status_folder);
        folder->write(status_name(".zarray"),
                      array_metadata(size, store.side_, 1, "|u1", std::to_underlying(Status::failed)));
    }
    if (store.has_mask_) {
        folder->make_folder(mask_folder);
        folder->write(mask_name(".zarray"), array_metadata(size, store.side_, 1, "|b1", false));
    }
    return store;
}

ZarrStore ZarrStore::join(const fs::path& path, std::uint64_t token) {
    const auto folder = std::make_shared<StoreFolder>(path);
    folder->join(token);
    folder->check_is_ours();
    return ZarrStore(folder);
}

Rect ZarrStore::samples_of(Rect chunks) const {
    const int col = chunks.col * side_, row = chunks.row * side_;
    return {col, row, std::min(chunks.width * side_, size_.width - col),
            std::min(chunks.height * side_, size_.height - row)};
}

std::string ZarrStore::chunk_name(int col, int row) const {
    return fmt::format("{}.{}{}", row, col, format_.channels == 1 ? "" : ".0");
}

void ZarrStore::write(int chunk_col, int chunk_row, const Field& values) const {
    Field padded;
    if (values.size != Size{side_, side_}) {
        padded.reshape(format_, {side_, side_});
        for (std::size_t i = 0; i < padded.count(); ++i) padded.set_status(i, Status::failed);  // NaN beyond the edge
        paste(values, padded, 0, 0);
    }
    const Field& chunk = padded.count() > 0 ? padded : values;
    const std::string name = chunk_name(chunk_col, chunk_row);
    if (recipe_.model().is_typed())
        folder_->write(status_name(fmt::format("{}.{}", chunk_row, chunk_col)),
                       zlib_compressed(as_text(std::as_bytes(chunk.statuses()))));
    if (has_mask_) folder_->write(mask_name(name), zlib_compressed(mask_of(chunk.statuses())));
    folder_->write(name, zlib_compressed(as_text(chunk.value_bytes())));
}

// The status follows from the first value and the mask.
void ZarrStore::read_chunk(int chunk_col, int chunk_row, Field& chunk) const {
    const std::string name = chunk_name(chunk_col, chunk_row);
    chunk.reshape(format_, {side_, side_});
    decode(*folder_, name, chunk.value_bytes());
    const std::span<Status> statuses = chunk.statuses();
    if (recipe_.model().is_typed()) {
        decode(*folder_, status_name(fmt::format("{}.{}", chunk_row, chunk_col)), std::as_writable_bytes(statuses));
        for (Status& status : statuses) status = std::min(status, Status::cannot_exist);
        return;
    }
    if (has_mask_) decode(*folder_, mask_name(name), std::as_writable_bytes(statuses));
    for (std::size_t i = 0; i < statuses.size(); ++i) {
        const double value = chunk.value(i);
        const bool is_masked = has_mask_ && std::to_underlying(statuses[i]) != 0;
        const Status endless = is_masked ? Status::cannot_flip : Status::not_by_t_max;
        statuses[i] = std::isfinite(value) ? Status::ok : std::isnan(value) ? Status::failed : endless;
    }
}

std::optional<Field> ZarrStore::sound_chunk(int chunk_col, int chunk_row) const {
    if (!folder_->holds(chunk_name(chunk_col, chunk_row))) return std::nullopt;
    try {
        Field values;
        read(samples_of({chunk_col, chunk_row, 1, 1}), values);
        return values;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void ZarrStore::read(Rect samples, Field& values) const {
    values.reshape(format_, {samples.width, samples.height});
    const int first_col = samples.col / side_, cols = (samples.col + samples.width - 1) / side_ - first_col + 1;
    const int first_row = samples.row / side_, rows = (samples.row + samples.height - 1) / side_ - first_row + 1;
    parallel_for(cols * rows, 1, [&](int index) {
        thread_local Field chunk;
        const int col = first_col + index % cols, row = first_row + index / cols;
        read_chunk(col, row, chunk);
        paste(chunk, values, col * side_ - samples.col, row * side_ - samples.row);
    });
}

}  // namespace pendula
