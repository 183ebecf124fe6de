#include "host/files/png.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include "host/base/checksum.hpp"
#include "host/base/error.hpp"
#include "host/base/threads.hpp"
#include "host/files/deflate.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace pendula {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view recipe_keyword = "Pendula recipe\0"sv;

std::string big_endian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string chunk(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    return big_endian(data.size()) + body + big_endian(crc_of(body));
}

// tEXt is Latin-1, so any other letter needs iTXt, here with no compression, no language and no translated keyword.
std::string recipe_chunk(std::string_view recipe) {
    const bool is_ascii = std::ranges::all_of(recipe, [](unsigned char byte) { return byte < 0x80; });
    return chunk(is_ascii ? "tEXt" : "iTXt", std::string(recipe_keyword).append(is_ascii ? 0 : 4, '\0').append(recipe));
}

std::string read_exactly(std::istream& file, std::size_t count) {
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), std::ssize(bytes))) throw InputError("the PNG is damaged: it ends too early");
    return bytes;
}

struct Chunk {
    std::string type;
    std::string data;  // empty when it is too long to be a recipe
};

Chunk read_chunk(std::istream& file) {
    std::size_t length = 0;
    for (const unsigned char byte : read_exactly(file, 4)) length = length << 8 | byte;
    Chunk result{read_exactly(file, 4), {}};
    std::uint32_t crc = crc_of(result.type);
    for (std::size_t left = length; left > 0;) {
        std::string piece = read_exactly(file, std::min(left, longest_recipe));
        crc = crc_of(piece, crc);
        left -= piece.size();
        if (piece.size() == length) result.data = std::move(piece);
    }
    if (read_exactly(file, 4) != big_endian(crc)) throw InputError("the PNG is damaged: a checksum is wrong");
    return result;
}

// Programs that save a PNG again may move its text into a compressed chunk or an international one.
std::optional<std::string> recipe_in(const Chunk& chunk) {
    if (!chunk.data.starts_with(recipe_keyword)) return std::nullopt;
    std::string_view text = std::string_view(chunk.data).substr(recipe_keyword.size());
    if (chunk.type == "tEXt") return std::string(text);
    if (chunk.type != "zTXt" && chunk.type != "iTXt") return std::nullopt;

    // zTXt has a byte for the method. iTXt has a flag and that byte, and then a language and a keyword, each with a 0.
    const bool is_compressed = chunk.type == "zTXt" || text.starts_with('\1');
    text.remove_prefix(std::min<std::size_t>(chunk.type == "zTXt" ? 1 : 2, text.size()));
    for (int field = 0; chunk.type == "iTXt" && field < 2; ++field) text.remove_prefix(text.find('\0') + 1);
    if (!is_compressed) return std::string(text);
    if (std::optional<std::string> recipe = zlib_expanded(text, longest_recipe)) return recipe;
    throw InputError("the PNG is damaged: its recipe cannot be expanded");
}

}  // namespace

// A picture that does not compress, and each thread's buffers.
double png_encoding_bytes(Size size) {
    return 1.01 * (3.0 * size.width + 1) * size.height + 4e6 * worker_threads();
}

void check_png_size(Size size) {
    // Many readers count its bytes in an int, as stb does.
    constexpr double most_bytes = INT_MAX * 0.998;
    if ((3.0 * size.width + 1) * size.height <= most_bytes) return;
    throw InputError(
        "@size {}x{} is too large for a PNG, which holds up to 714 million pixels (26700x26700); write a .zarr store, "
        "and `pendula paint` parts of it",
        size.width, size.height);
}

// A band starts with nothing to match against, which costs about 1 % at this size.
PngEncoder::PngEncoder(Size size)
    : size_(size),
      band_rows_(std::max(1, (1 << 18) / size.width)),
      bands_((size.height + band_rows_ - 1) / band_rows_) {
    check_png_size(size);
}

void PngEncoder::add(Rect part, const RowPainter& paint) {
    for (int index = part.row / band_rows_; index * band_rows_ < part.row + part.height; ++index) {
        Band& band = bands_.at(index);
        const Rect whole =
            intersection({0, index * band_rows_, size_.width, band_rows_}, {0, 0, size_.width, size_.height});
        const Rect shared = intersection(part, whole);
        std::call_once(band.is_begun, [&] { band.image = take_image({whole.width, whole.height}); });
        for (int row = shared.row; row < shared.row + shared.height; ++row)
            paint(row - part.row, std::span(&band.image.at(part.col, row - whole.row), part.width));
        const int pixels = band.pixels += shared.width * shared.height;
        if (pixels < whole.width * whole.height) continue;

        band.encoded = encode_band(band.image.cells.data(), band.image.size);
        const std::scoped_lock lock(mutex_);
        Image done = std::move(band.image);
        if (std::ssize(spare_images_) < 4L * worker_threads()) spare_images_.push_back(std::move(done));
    }
}

Image PngEncoder::take_image(Size size) {
    std::unique_lock lock(mutex_);
    if (spare_images_.empty() || spare_images_.back().size != size) {
        lock.unlock();
        return Image(size);
    }
    Image image = std::move(spare_images_.back());
    spare_images_.pop_back();
    return image;
}

void PngEncoder::add(const Image& whole) {
    parallel_for(static_cast<int>(bands_.size()), 1, [&](int index) {
        const int row = index * band_rows_;
        bands_[index].encoded = encode_band(&whole.at(0, row), {size_.width, std::min(band_rows_, size_.height - row)});
    });
}

void PngEncoder::write(const ByteSink& sink, std::string_view recipe, double dpi) const {
    constexpr std::string_view eight_bit_rgb = "\x08\x02\0\0\0"sv, zlib_header = "\x78\x01",
                               empty_last_block = "\x03\0"sv;
    std::string head(signature);
    head += chunk("IHDR", big_endian(size_.width) + big_endian(size_.height).append(eight_bit_rgb));
    head += chunk("sRGB", "\0"sv);
    if (dpi > 0) {
        const std::string per_metre = big_endian(std::lround(dpi / 0.0254));
        head += chunk("pHYs", per_metre + per_metre + '\1');
    }
    if (!recipe.empty()) head += recipe_chunk(recipe);
    sink(head + chunk("IDAT", zlib_header));

    uLong checksum = 1;
    for (const Band& band : bands_) {
        if (!band.encoded) throw std::logic_error("a PNG lacks some of its pixels");
        sink(band.encoded->chunk);
        checksum = adler32_combine(checksum, band.encoded->checksum, band.encoded->length);
    }
    sink(chunk("IDAT", std::string(empty_last_block) + big_endian(checksum)) + chunk("IEND", ""));
}

std::string encode_png(const Image& image, std::string_view recipe, double dpi) {
    PngEncoder encoder(image.size);
    encoder.add(image);
    std::string png;
    encoder.write([&](std::string_view bytes) { png += bytes; }, recipe, dpi);
    return png;
}

Image read_png(const std::filesystem::path& path) {
    Size size;
    const std::unique_ptr<stbi_uc, decltype(&std::free)> pixels(
        stbi_load(path.c_str(), &size.width, &size.height, nullptr, 3), std::free);
    if (!pixels) throw InputError("the PNG is damaged");
    Image image(size);
    std::copy_n(reinterpret_cast<const Rgb*>(pixels.get()), image.cells.size(), image.cells.begin());
    return image;
}

std::string recipe_in_png(std::istream& file) {
    std::array<char, signature.size()> start{};
    file.read(start.data(), start.size());
    if (std::string_view(start.data(), start.size()) != signature) throw InputError("it is not a PNG, or is damaged");

    std::optional<std::string> recipe;
    for (Chunk next = read_chunk(file); next.type != "IEND"; next = read_chunk(file)) {
        if (std::optional<std::string> found = recipe_in(next)) recipe = std::move(found);
    }
    if (!recipe) throw InputError("the PNG holds no recipe: Pendula did not write it, or an editor removed it");
    return *recipe;
}

}  // namespace pendula
