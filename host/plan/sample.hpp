// A few starts that stand for a whole run, and the shifts of them that the accuracy promise names.
#pragma once

#include <vector>

#include "host/plan/window.hpp"

namespace pendula {

// A small change of one start value or parameter.
struct Shift {
    const Parameter* quantity;
    double amount;               // radians for an angle; otherwise in its unit
    bool is_relative = false;    // then the amount is a share of the value
    int position = slot::none;   // the slot of the same direction in a prefix's window, if there is one
    double position_amount = 0;  // there, from −1 to 1

    // `times` may be negative.
    Setup applied(Setup setup, double times) const;
};

inline constexpr int most_sample_starts = 610;

struct Sample {
    std::vector<Setup> starts;
    std::vector<Shift> shifts;
};

// A lattice over the window, in which no two starts share a row or a column; and its corners, which are the hardest
// where an axis is a rate or a parameter. It does not depend on the number of pixels.
Sample sample_of(const Window& window, const Setup& base, int count);

}  // namespace pendula
