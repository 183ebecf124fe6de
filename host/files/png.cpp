#include "host/files/png.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include "host/base/error.hpp"
#include "host/files/deflate.hpp"

namespace {

// Takes the place of stb's own compressor, at a fifth of the time and half the size. stb frees the result.
unsigned char* deflate_for_stb(unsigned char* data, int size, int* compressed_size, int /*quality*/) {
    const std::size_t room = pendula::zlib_bound(size);
    auto* compressed = static_cast<char*>(std::malloc(room));
    if (compressed == nullptr) return nullptr;
    *compressed_size = static_cast<int>(
        pendula::zlib_compress({reinterpret_cast<char*>(data), static_cast<std::size_t>(size)}, 2, {compressed, room}));
    return reinterpret_cast<unsigned char*>(compressed);
}

unsigned crc_for_stb(const unsigned char* data, int size) {
    return libdeflate_crc32(0, data, size);
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32 crc_for_stb
#include <stb_image_write.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace pendula {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t header_end = signature.size() + 25;  // after the IHDR chunk
constexpr std::string_view recipe_keyword = "Pendula recipe\0"sv;

std::string big_endian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string chunk(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    return big_endian(data.size()) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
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
    std::uint32_t crc = libdeflate_crc32(0, result.type.data(), result.type.size());
    for (std::size_t left = length; left > 0;) {
        std::string piece = read_exactly(file, std::min(left, longest_recipe));
        crc = libdeflate_crc32(crc, piece.data(), piece.size());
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

// The encoder holds a copy of the picture, and room for one that does not compress.
double png_encoding_bytes(Size size) {
    return 2.01 * (3.0 * size.width + 1) * size.height + 4e6;
}

void check_png_size(Size size) {
    // stb counts bytes in an int, and compression can add a little to them.
    constexpr double most_bytes = INT_MAX * 0.998;
    if ((3.0 * size.width + 1) * size.height <= most_bytes) return;
    throw InputError(
        "@size {}x{} is too large for a PNG, which holds up to 714 million pixels (26700x26700); write a .zarr store, "
        "and `pendula paint` parts of it",
        size.width, size.height);
}

std::string encode_png(const Image& image, std::string_view recipe, double dpi) {
    check_png_size(image.size);
    // Filters do not help on a fractal. The setting is global, so it is made once.
    [[maybe_unused]] static const int unfiltered = stbi_write_force_png_filter = 0;
    int length = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> encoded(
        stbi_write_png_to_mem(&image.cells.front().r, 0, image.size.width, image.size.height, 3, &length), std::free);
    if (!encoded) throw std::bad_alloc();
    const std::string_view plain(reinterpret_cast<const char*>(encoded.get()), length);

    std::string png(plain.substr(0, header_end));
    png += chunk("sRGB", "\0"sv);
    if (dpi > 0) {
        const std::string per_metre = big_endian(std::lround(dpi / 0.0254));
        png += chunk("pHYs", per_metre + per_metre + '\1');
    }
    if (!recipe.empty()) png += recipe_chunk(recipe);
    png.reserve(png.size() + plain.size());
    png += plain.substr(header_end);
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
