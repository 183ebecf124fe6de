// Named colour schemes.
#pragma once

#include <string_view>
#include <vector>

#include "host/base/image.hpp"

namespace pendula {

struct Palette {
    std::string_view name;
    std::string_view description;
    std::vector<Rgb> stops;  // evenly spaced, low values first; blended in OKLab
    Rgb not_by_t_max, out_of_reach, failed;
    bool has_bands = false;  // each pair of stops shades one decade of √(l1/g), from 1 upwards
};

const std::vector<Palette>& palettes();

// A colour in linear light, each channel in [0, 1].
struct Light {
    float r = 0, g = 0, b = 0;
};

Light to_light(Rgb colour);
Rgb to_rgb(Light light);

// The palette's colour at a position in [0, 1].
Light blend(const Palette& palette, double position);

}  // namespace pendula
