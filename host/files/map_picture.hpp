// The PNG file of a map: with its recipe, and as a figure if that asks for one.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/files/png.hpp"
#include "host/picture/paint.hpp"

namespace pendula {

// Throws `InputError` when the picture, with any figure around it, is too large for a PNG.
void check_picture_size(const Draft& plan);

// From a map that is already painted.
std::string encode_map(const Image& map, const Draft& plan, const ColourScale& colours, bool has_failures);

// From tiles, as they come. Only a figure needs the map whole.
class MapPicture {
  public:
    explicit MapPicture(const Draft& plan);

    // The most that it takes, in bytes.
    static double memory_needed(const Draft& plan);

    // Several threads may call it at once.
    void add(const Tile& tile);

    void write(const Draft& plan, bool has_failures, const std::function<void(std::string_view)>& sink);

  private:
    ColourScale colours_;
    Image map_;  // empty unless it is for a figure
    PngEncoder encoder_;
};

}  // namespace pendula
