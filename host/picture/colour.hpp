// Colours in linear light, and their blending along a palette.
#pragma once

#include "host/recipe/palettes.hpp"

namespace pendula {

// A colour in linear light, each channel in [0, 1].
struct Light {
    float r = 0, g = 0, b = 0;
};

Light to_light(Rgb colour);
Rgb to_rgb(Light light);

// The palette's colour at a position in [0, 1].
Light blend(const Palette& palette, double position);

}  // namespace pendula
