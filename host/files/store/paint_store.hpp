// Colours a store's values without computing them again.
#pragma once

#include "host/files/store/zarr.hpp"
#include "host/picture/paint.hpp"

namespace pendula {

// The recipe's map cut down to some of its pixels, and shown at `size`; without one, a pixel a pixel.
// Throws `InputError` for a crop outside the map, or a size larger than the store's.
Recipe cropped(const Recipe& recipe, Rect pixels, const std::optional<std::string>& size);

struct StorePainting {
    Image image;
    RareStatuses seen;
};

// Each pixel is the mean, in linear light, of the samples under it. Memory does not grow with the store.
StorePainting paint_store(const ZarrStore& store, Rect samples, Size size, const ColourScale& colours,
                          const Control& control = {});

}  // namespace pendula
