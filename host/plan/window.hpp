// The rectangle of starts that a map covers, and the samples in it.
#pragma once

#include <vector>

#include "host/base/image.hpp"
#include "host/base/precise.hpp"
#include "host/recipe/axes.hpp"
#include "kernels/interface/starts.hpp"

namespace pendula {

struct Axis : AxisSetting {
    int direction = 1;  // −1 when values fall as the pixel's index rises, as on the vertical axis
    Portion portion{};  // of the window that a prefix covers

    // The value at a position counted in pixels from the first one's outer edge.
    Precise value_at(const Precise& position) const;
    Precise pixel_center(int index) const { return value_at(index + 0.5); }
    std::vector<double> pixel_centers(const Precise& origin = 0) const;  // each less the origin
    double position_of(const Precise& value) const;

    // The value at a position from −1, at the lowest, to 1.
    Precise value_across(double position) const;

    // Where the point `index`/`count` of the way along the pixels lies in a prefix's window, from −1 to 1.
    double prefix_position(double index, double count) const;

    // Makes the starts vary along it, over `samples` evenly spread points in each pixel from `first` on.
    void sweep(Starts& starts, int first, int samples) const;

    // Whether reversing the samples negates them.
    bool is_symmetric() const;
};

struct Window {
    Window() = default;
    explicit Window(const AxisSettings& axes);

    Axis x, y;

    Size size() const { return {x.pixels, y.pixels}; }

    // The same rectangle in other pixels.
    Window at_size(Size size) const;

    // With each axis's `sampled_span`.
    Window sampled_part(int samples) const;

    // The pendulums of some of its pixels, `samples` × `samples` in each. `base` has all that is not an axis.
    Starts starts(const Setup& base, Rect pixels, int samples = 1) const;
};

// A rectangle of its pixels.
Window part_of(const Window& window, Rect pixels);

// Where one window lies among the pixels of another.
Box placement(const Window& window, const Window& within);

// What the slot of a quantity that is no direction holds, for a value as typed.
Precise held_value(const Parameter& parameter, const Precise& value);

// An angle is in degrees.
void assign(Setup& setup, const Parameter& parameter, const Precise& value);

}  // namespace pendula
