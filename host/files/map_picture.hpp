// The PNG file of a map: with its recipe, and as a figure if that asks for one.
#pragma once

#include <optional>

#include "host/files/png.hpp"
#include "host/picture/paint.hpp"

namespace pendula {

// Throws `InputError` when the picture, with any figure around it, is too large for a PNG.
void check_picture_size(const Draft& plan);

// From a map that is already painted.
void write_map(const Image& map, const Draft& plan, const ColourScale& colours, RareStatuses seen,
               const ByteSink& sink);

// In bytes, with that map.
double memory_to_write_map(const Draft& plan);

// From tiles, as they come. Only a figure needs the map whole.
class MapPicture {
  public:
    explicit MapPicture(const Draft& plan);

    // The most that it takes, in bytes.
    static double memory_needed(const Draft& plan);

    // Several threads may call it at once.
    void add(const Tile& tile);

    void write(const Draft& plan, RareStatuses seen, const ByteSink& sink) const;

  private:
    ColourScale colours_;
    Image map_;                          // for a figure
    std::optional<PngEncoder> encoder_;  // otherwise
};

}  // namespace pendula
