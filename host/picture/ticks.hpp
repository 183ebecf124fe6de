// Chooses the round numbers that label an axis.
#pragma once

#include <string>
#include <vector>

#include "host/plan/window.hpp"

namespace pendula {

struct Tick {
    double position;  // from 0 at the axis's low end to 1
    std::string label;
};

struct Ruler {
    std::string title;
    std::vector<Tick> ticks;
};

// A range of values along one side of a plot.
struct Scale {
    std::string title;
    double low = 0, high = 1;
    bool is_log = false;
    bool is_degrees = false;

    double position(double value) const;
    double value_at(double position) const;

    // With about `count` ticks.
    Ruler ruler(double count) const;

    // Widened to hold these values with a little room; those that cannot be shown are passed over.
    Scale around(const std::vector<double>& values) const;
};

// When an axis is too narrow for short labels, they count from a value that the title gives.
Ruler ruler_of(const Axis& axis, double count);

// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least);

// A value on the axis, with digits enough to tell its pixels apart.
std::string coordinate_text(const Axis& axis, const Precise& value);

// With a typeset minus, and "1e-5" for "1e-05".
std::string number_text(double value, int digits = 6);

// To a tenth of a degree, with any whole turns counted apart: "106° − 5 turns".
std::string angle_text(double degrees);

// "name (unit)", or the name alone.
std::string with_unit(std::string_view name, std::string_view unit);

}  // namespace pendula
