// Pictures with axes, labels and a caption, fit for a paper. Everything on them scales with their size.
#pragma once

#include <string>

#include "host/motion/section.hpp"
#include "host/motion/trace.hpp"
#include "host/picture/paint.hpp"
#include "host/picture/raster.hpp"

namespace pendula {

// The width of any other figure, in pixels.
inline const Parameter figure_width{"width", "", "", Group::picture, Kind::whole, "1600", 600, 16000, ""};

// The map stays one pixel a pixel, unless it is tiny; the rest is added around it.
Size figure_size(Size map);
Image map_figure(const Image& map, const Draft& plan, const ColourScale& colours, RareStatuses seen);

// The tip's path, the angles and the energy drift.
Image trace_figure(const TracePlan& plan, Trajectory& trajectory, const Recipe& recipe, int width);

Image section_figure(const Section& section, const Recipe& recipe, int width);

// The model and its parameters, as phrases such as "g = 9.81 m/s²". `skipped` leaves some out.
std::vector<std::string> pendulum_phrases(const Recipe& recipe, const std::function<bool(const Parameter&)>& skipped);

// A white sheet with a caption on top, and the room that is left for plots.
struct Sheet {
    Sheet(Size size, const std::vector<std::string>& caption);

    Theme theme;
    Raster raster;
    Box room;
};

}  // namespace pendula
