// Cuts a view out of larger pictures, in linear light.
#pragma once

#include <vector>

#include "host/picture/canvas.hpp"

namespace pendula {

// Two paintings of one map, the share of the second to take, and where the map lies among the frame's pixels.
struct Exposure {
    const Image* first;
    const Image* second;
    double share_of_second;
    Box place;
    double weight;  // among the frame's exposures
};

Image resampled(const std::vector<Exposure>& exposures, Size frame);

}  // namespace pendula
