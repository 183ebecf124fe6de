#include "host/files/png_band.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/base/text.hpp"
#include "host/files/deflate.hpp"

namespace pendula {
namespace {

// What passes between `encode_band` and its compressor, for which stb has no argument.
thread_local struct {
    std::size_t row_bytes;  // with the byte that names the row's filter
    std::uint32_t checksum;
} band_at_work;

// PNG's filter Sub: each pixel less the one on its left. From the right it can work in place, a vector at a time.
void subtract_neighbours(std::span<std::byte> rows) {
    constexpr std::size_t first_pixel_end = 1 + sizeof(Rgb);
    using Run = std::array<unsigned char, 16>;
    for (std::size_t first = 0; first < rows.size(); first += band_at_work.row_bytes) {
        auto* const row = reinterpret_cast<unsigned char*>(&rows[first]);
        std::size_t end = band_at_work.row_bytes;
        for (Run left; end >= first_pixel_end + left.size(); end -= left.size()) {
            unsigned char* const run = row + end - left.size();
            std::memcpy(left.data(), run - sizeof(Rgb), left.size());
            std::transform(run, run + left.size(), left.begin(), run, std::minus{});
        }
        while (end-- > first_pixel_end) row[end] -= row[end - sizeof(Rgb)];
        row[0] = 1;
    }
}

// A thorough search finds the row above, and the repeats of a palette's colours, which a filter would spoil. In a very
// wide picture the row above is out of reach, and a filter with a quick search often does nearly as well. One row
// tells.
bool quick_search_will_do(std::span<const std::byte> rows) {
    constexpr std::size_t reach = 1 << 15;  // bytes
    constexpr double most_growth = 1.2;
    const std::size_t row_bytes = band_at_work.row_bytes;
    if (row_bytes < reach) return false;
    std::vector sample(std::from_range, rows.subspan(rows.size() / row_bytes / 2 * row_bytes, row_bytes));
    const auto size_after = [&](Search search) {
        return static_cast<double>(deflate_part(as_text(sample), search).size());
    };
    const double smallest = size_after(Search::thorough);
    subtract_neighbours(sample);
    return size_after(Search::quick) <= most_growth * smallest;
}

// Takes the place of stb's own compressor. stb frees the result.
unsigned char* deflate_for_stb(unsigned char* data, int size, int* compressed_size, int /*quality*/) {
    const std::span rows = std::as_writable_bytes(std::span(data, size));
    const bool is_quick = quick_search_will_do(rows);
    if (is_quick) subtract_neighbours(rows);
    band_at_work.checksum = isal_adler32(1, data, size);
    const std::string part = deflate_part(as_text(rows), is_quick ? Search::quick : Search::thorough);
    auto* const result = static_cast<unsigned char*>(std::malloc(part.size()));
    if (result != nullptr) std::ranges::copy(part, result);
    *compressed_size = static_cast<int>(part.size());
    return result;
}

}  // namespace
}  // namespace pendula

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS pendula::deflate_for_stb
#define STBIW_CRC32(data, size) crc32_gzip_refl(0, data, size)
#include <stb_image_write.h>

namespace pendula {

// stb makes a whole PNG of the rows, of which the one IDAT chunk is kept.
PngBand encode_band(const Rgb* pixels, Size size) {
    constexpr std::size_t before_chunk = 33, after_chunk = 12;  // bytes: the signature and IHDR; IEND
    [[maybe_unused]] static const int unfiltered = stbi_write_force_png_filter = 0;  // global, so it is set once
    band_at_work.row_bytes = 1 + size.width * sizeof(Rgb);
    int length = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(&pixels->r, 0, size.width, size.height, sizeof(Rgb), &length), std::free);
    if (!png) throw std::bad_alloc();
    return {{reinterpret_cast<const char*>(png.get()) + before_chunk, length - before_chunk - after_chunk},
            band_at_work.checksum,
            static_cast<std::int64_t>(band_at_work.row_bytes) * size.height};
}

}  // namespace pendula
