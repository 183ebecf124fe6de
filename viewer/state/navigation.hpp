// Zooms and pans, as changes of a recipe. A pixel's pitch is always a short decimal and a centre has no finer digits,
// so a pan lands exactly on the old lattice, and the numbers in a command stay short.
#pragma once

#include "host/picture/canvas.hpp"
#include "host/plan/window.hpp"

namespace pendula::viewer {

// For a pane of this size. Angles keep square pixels, and show at least the recipe's window; other axes stretch.
Recipe fitted(const Recipe& recipe, Size pane);

// Magnifies by `factor`, keeping the point under `fixed` in place. Positions are in pixels of the map.
Recipe zoomed(const Recipe& recipe, Spot fixed, double factor);

Recipe zoomed_to(const Recipe& recipe, Box box);

// Moves the picture right and down by whole pixels.
Recipe panned(const Recipe& recipe, int right, int down);

// Values on the two axes, as a setting, with digits enough for this window.
std::string point_text(const Window& window, const Precise& x, const Precise& y);

// The measure's default t_max, lengthened for a narrow window, whose pendulums take longer to part. As a setting.
std::string t_max_for_depth(const Recipe& recipe);

}  // namespace pendula::viewer
