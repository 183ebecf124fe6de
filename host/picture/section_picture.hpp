// A Poincaré section as a picture.
#pragma once

#include "host/motion/section.hpp"
#include "host/picture/canvas.hpp"

namespace pendula {

// One colour an orbit, over all of its ranges.
Image paint_section(const Section& section, Size size, const Theme& theme);

// Around such a picture.
void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Section& section);

}  // namespace pendula
