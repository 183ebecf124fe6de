// PNG files that carry their recipe.
#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/image.hpp"
#include "host/files/png_band.hpp"

namespace pendula {

inline constexpr std::size_t longest_recipe = 1 << 20;  // bytes

// Throws `InputError` past the limit of 714 million pixels.
void check_png_size(Size size);

// The most memory that a `PngEncoder` takes.
double png_encoding_bytes(Size size);

using ByteSink = std::function<void(std::string_view)>;

// Compresses each band of rows as soon as all its pixels have come, so a large picture is not held whole. The file does
// not depend on their order.
class PngEncoder {
  public:
    // Fills a row of a part, counted from the part's top.
    using RowPainter = std::function<void(int row, std::span<Rgb> pixels)>;

    explicit PngEncoder(Size size);

    // Each pixel once. Several threads may call this at once.
    void add(Rect part, const RowPainter& paint);

    // Or else all of them.
    void add(const Image& whole);

    // Hands over the file in pieces. An empty recipe or a dpi of 0 is left out.
    void write(const ByteSink& sink, std::string_view recipe = {}, double dpi = 0) const;

  private:
    struct Band {
        std::once_flag is_begun;
        Image image;
        std::atomic<int> pixels = 0;  // that have come
        std::optional<PngBand> encoded;
    };

    Image take_image(Size size);

    Size size_;
    int band_rows_;
    std::vector<Band> bands_;
    std::mutex mutex_;                 // guards the next
    std::vector<Image> spare_images_;  // of bands that are done
};

// The same in one go.
std::string encode_png(const Image& image, std::string_view recipe = {}, double dpi = 0);

// For files that `recipe_in_png` has passed. Throws `InputError` when it cannot.
Image read_png(const std::filesystem::path& path);

// Reads the whole file and checks every chunk. Throws `InputError` when it is damaged or holds no recipe.
std::string recipe_in_png(std::istream& file);

}  // namespace pendula
