// The colour schemes that a recipe can name.
#pragma once

#include <string_view>
#include <vector>

#include "host/base/image.hpp"

namespace pendula {

struct Palette {
    std::string_view name;
    std::string_view description;
    std::vector<Rgb> stops;  // evenly spaced, low values first; blended in OKLab
    Rgb not_by_t_max, cannot_flip, failed;
    bool has_bands = false;  // each pair of stops shades one decade of √(l1/g), from 1 upwards
};

// In every palette.
inline constexpr Rgb escape_colour = rgb(0x3f7f78), no_start_colour = rgb(0x707278);

const std::vector<Palette>& palettes();

}  // namespace pendula
