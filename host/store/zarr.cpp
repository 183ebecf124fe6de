#include "host/store/zarr.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <sstream>

#include "host/deflate.hpp"
#include "host/error.hpp"
#include "host/output_file.hpp"
#include "host/recipe_file.hpp"
#include "host/text.hpp"

namespace pendula {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int longest_side = 1000000;  // samples
constexpr const char* mask_folder = "cannot_flip";

Size sample_size(const Recipe& recipe) {
    const auto samples = static_cast<int>(recipe.number("samples"));
    return {recipe.size().width * samples, recipe.size().height * samples};
}

std::optional<std::string> contents_of(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return std::nullopt;
    return (std::ostringstream() << file.rdbuf()).str();
}

Json attributes_of(const fs::path& path) {
    Json attributes = Json::parse(contents_of(path / ".zattrs").value_or(""), nullptr, false);
    if (!attributes.is_object() || !attributes["recipe"].is_string() ||
        !attributes["chunk_side"].is_number_unsigned()) {
        throw InputError("{} is not a store that Pendula wrote, or its .zattrs is damaged", in_quotes(path.string()));
    }
    if (attributes["pendula_store"] != store_format) {
        throw InputError("this version of Pendula reads store format {}, not {}; a newer one may", store_format,
                         attributes["pendula_store"].dump());
    }
    return attributes;
}

bool is_leftover(const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(".pendula-") && entry.path().extension() == ".part";
}

std::string array_metadata(Size size, int side, const char* type, const Json& fill) {
    return Json{{"zarr_format", 2},
                {"shape", {size.height, size.width}},
                {"chunks", {side, side}},
                {"dtype", type},
                {"compressor", {{"id", "zlib"}, {"level", 1}}},
                {"fill_value", fill},
                {"order", "C"},
                {"filters", nullptr}}
        .dump(2);
}

std::string chunk_name(int col, int row) {
    return fmt::format("{}.{}", row, col);
}

template <class Cell>
std::string_view bytes_of(const Grid<Cell>& grid) {
    return {reinterpret_cast<const char*>(grid.cells.data()), grid.cells.size() * sizeof(Cell)};
}

template <class Cell>
std::string encoded(const Field& chunk, Cell (*convert)(double)) {
    Grid<Cell> cells(chunk.size);
    std::ranges::transform(chunk.cells, cells.cells.begin(), convert);
    return zlib_compressed(bytes_of(cells), 1);
}

template <class Cell>
Grid<Cell> decoded(const fs::path& store, const fs::path& name, int side) {
    const fs::path path = store / name;
    const std::optional<std::string> bytes = contents_of(path);
    if (!bytes)
        throw InputError("{0} is unfinished; finish it with: pendula map --from {0} -o {0}",
                         shell_word(store.string()));
    Grid<Cell> cells({side, side});
    if (zlib_expand(*bytes, std::as_writable_bytes(std::span(cells.cells)))) return cells;
    throw InputError("the chunk {} is damaged; running the map again mends it", in_quotes(path.string()));
}

}  // namespace

std::string recipe_in_store(const fs::path& path) {
    return attributes_of(path)["recipe"];
}

ZarrStore::ZarrStore(const fs::path& path)
    : path_(path),
      recipe_(load_recipe(path)),
      size_(sample_size(recipe_)),
      side_(attributes_of(path)["chunk_side"]),
      has_mask_(recipe_.text("measure") == "flip") {
    if (!recipe_.resolved || side_ < 1 || side_ > 4096)
        throw InputError("the .zattrs of {} has been altered", in_quotes(path.string()));
    is_f32_ = recipe_.resolved->precision == Precision::f32;
}

void ZarrStore::check_fits(const fs::path& path, const Plan& plan) {
    const Size size = sample_size(plan.recipe);
    if (std::max(size.width, size.height) > longest_side) {
        throw InputError("--size with --samples gives {}x{} values; a store holds up to {} a side", size.width,
                         size.height, longest_side);
    }
    if (!fs::exists(path)) {
        const OutputFile refuses_a_bad_folder(path);
        return;
    }
    if (!fs::is_directory(path))
        throw InputError("cannot write {}: it is a file, and a store is a folder", in_quotes(path.string()));
    if (access(path.c_str(), W_OK) != 0)
        throw InputError("cannot write {}: the folder is read-only", in_quotes(path.string()));
    if (std::ranges::all_of(fs::directory_iterator(path), is_leftover)) return;

    const Recipe stored = ZarrStore(path).recipe();
    for (const Parameter& each : parameters()) {
        if (!each.shapes_samples() || !plan.recipe.uses(each) || stored.text(each.name) == plan.recipe.text(each.name))
            continue;
        throw InputError("{} holds another map, with {} {} and not {}; it is left untouched", in_quotes(path.string()),
                         each.name, stored.text(each.name), plan.recipe.text(each.name));
    }
    if (stored.resolved->dt != plan.job.schedule.dt || stored.resolved->precision != plan.job.precision) {
        throw InputError("{0} was begun with other automatic numerics; resume it with --from {0}",
                         in_quotes(path.string()));
    }
}

void ZarrStore::prepare(const fs::path& path, const Plan& plan) {
    check_fits(path, plan);
    const Size size = sample_size(plan.recipe);
    fs::create_directory(path);
    if (!fs::exists(path / ".zattrs")) {
        // Small enough for the ranks of a cluster to share, and large enough for a file system.
        const int side =
            std::clamp<int>(std::bit_floor(static_cast<unsigned>(std::sqrt(size.pixels()) / 8)), 128, 1024);
        write_file(
            path / ".zattrs",
            Json{{"pendula_store", store_format}, {"chunk_side", side}, {"recipe", to_toml(plan.recipe)}}.dump(2));
    }
    const ZarrStore store(path);
    write_file(path / ".zarray", array_metadata(size, store.side_, store.is_f32_ ? "<f4" : "<f8", "NaN"));
    if (store.has_mask_) {
        fs::create_directory(path / mask_folder);
        write_file(path / mask_folder / ".zarray", array_metadata(size, store.side_, "|b1", false));
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        if (is_leftover(entry)) fs::remove(entry);
    }
}

Rect ZarrStore::samples_of(Rect chunks) const {
    const int col = chunks.col * side_, row = chunks.row * side_;
    return {col, row, std::min(chunks.width * side_, size_.width - col),
            std::min(chunks.height * side_, size_.height - row)};
}

void ZarrStore::write(int chunk_col, int chunk_row, const Field& values, Rect rect) const {
    Field chunk({side_, side_}, failed);
    paste(values, chunk, rect.col - chunk_col * side_, rect.row - chunk_row * side_);
    const std::string name = chunk_name(chunk_col, chunk_row);
    if (has_mask_) {
        write_file(path_ / mask_folder / name,
                   encoded<char>(chunk, [](double value) -> char { return value == out_of_reach ? 1 : 0; }));
    }
    write_file(path_ / name, is_f32_ ? encoded(chunk, value_in_files<float>) : encoded(chunk, value_in_files<double>));
}

Field ZarrStore::read_chunk(int chunk_col, int chunk_row) const {
    const std::string name = chunk_name(chunk_col, chunk_row);
    Field chunk;
    const auto widen = [&](const auto& cells) {
        chunk.size = cells.size;
        chunk.cells.assign(cells.cells.begin(), cells.cells.end());
    };
    is_f32_ ? widen(decoded<float>(path_, name, side_)) : widen(decoded<double>(path_, name, side_));
    if (has_mask_) {
        const Grid<char> mask = decoded<char>(path_, fs::path(mask_folder) / name, side_);
        for (std::size_t i = 0; i < chunk.cells.size(); ++i)
            chunk.cells[i] = mask.cells[i] != 0 ? out_of_reach : chunk.cells[i];
    }
    return chunk;
}

Field ZarrStore::read(Rect samples) const {
    Field values({samples.width, samples.height});
    for (int row = samples.row / side_; row * side_ < samples.row + samples.height; ++row) {
        for (int col = samples.col / side_; col * side_ < samples.col + samples.width; ++col) {
            paste(read_chunk(col, row), values, col * side_ - samples.col, row * side_ - samples.row);
        }
    }
    return values;
}

}  // namespace pendula
