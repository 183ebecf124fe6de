// Axes, line plots and colour bars.
#pragma once

#include <string>
#include <vector>

#include "host/picture/canvas.hpp"
#include "host/picture/paint.hpp"
#include "host/picture/ticks.hpp"

namespace pendula {

// Draws a frame around `inner`, with ticks, labels and titles outside it. They need 4.6 em to its left and 3 em below.
void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Ruler& across, const Ruler& up);

void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Scale& across, const Scale& up);

// The same for a map's window.
void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Window& window);

// A bar along the top of `box`, its ticks, and a key to the special colours. It needs a height of 3.9 em.
void draw_colour_bar(Canvas& canvas, const Theme& theme, Box box, const Draft& plan, const ColourScale& colours,
                     RareStatuses seen);

class Plot {
  public:
    // Draws the axes and the grid inside `outer`. A compact plot has its title above it, and no titles on its axes.
    Plot(Canvas& canvas, const Theme& theme, Box outer, Scale across, Scale up, bool is_compact = false);

    Spot spot(double x, double y) const;

    // A value that cannot be shown leaves a gap.
    void line(const std::vector<double>& x, const std::vector<double>& y, Ink ink, double weight = 1) const;
    void dot(double x, double y, Ink ink, double weight = 1) const;

    // Names the series, in the theme's colours, in a row above the plot.
    void legend(const std::vector<std::string>& names) const;

    Box inner;

  private:
    Canvas* canvas_;
    Theme theme_;
    Scale across_, up_;
};

}  // namespace pendula
