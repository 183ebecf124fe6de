// What a recipe says of its map's two axes, with every "auto" worked out.
#pragma once

#include <array>

#include "host/recipe/recipe.hpp"

namespace pendula {

struct AxisSetting {
    const Parameter* parameter = nullptr;
    bool is_log = false;
    Precise center;  // the value in the middle; degrees for an angle
    Precise span;    // decades on a log scale
    int pixels = 0;

    bool is_angle() const { return parameter->kind == Kind::angle; }
    bool wraps() const { return parameter->wraps(); }
};

using AxisSettings = std::array<AxisSetting, 2>;  // across, then up

// Throws `InputError` when the window reaches a value that its parameter cannot take.
AxisSettings axes_of(const Recipe& recipe);

// The span as far as there are samples in it: a single row or column, with one sample a pixel, has no width.
Precise sampled_span(const AxisSetting& axis, Size map, int samples);

}  // namespace pendula
