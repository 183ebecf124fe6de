// PNG files that carry their recipe.
#pragma once

#include <cstddef>
#include <filesystem>
#include <istream>
#include <string>
#include <string_view>

#include "host/base/image.hpp"

namespace pendula {

inline constexpr std::size_t longest_recipe = 1 << 20;  // bytes

// Throws `InputError` past the encoder's limit of 714 million pixels.
void check_png_size(Size size);

// The most memory that `encode_png` takes, besides the picture.
double png_encoding_bytes(Size size);

// An empty recipe or a dpi of 0 is left out.
std::string encode_png(const Image& image, std::string_view recipe = {}, double dpi = 0);

// For files that `recipe_in_png` has passed. Throws `InputError` when it cannot.
Image read_png(const std::filesystem::path& path);

// Reads the whole file and checks every chunk. Throws `InputError` when it is damaged or holds no recipe.
std::string recipe_in_png(std::istream& file);

}  // namespace pendula
