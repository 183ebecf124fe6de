// Results for a rectangle of samples, row 0 on top.
#pragma once

#include "host/base/geometry.hpp"
#include "host/plan/plan.hpp"
#include "kernels/interface/results.hpp"

namespace pendula {

struct Field : Results {
    Size size;

    Field() = default;
    Field(ResultFormat format, Size size) : Results(format, static_cast<std::size_t>(size.pixels())), size(size) {}

    // Keeps the memory, and leaves the contents unspecified.
    void reshape(ResultFormat format, Size new_size) {
        size = new_size;
        Results::reshape(format, static_cast<std::size_t>(size.pixels()));
    }

    std::size_t index(int col, int row) const { return static_cast<std::size_t>(row) * size.width + col; }
    Outcome at(int col, int row) const { return outcome(index(col, row)); }
};

// Copies what fits, with the corner of `from` at (col, row).
void paste(const Field& from, Field& to, int col, int row);

// Where a part of a map lies in the mirror.
Rect mirror_image(Rect rect, Mirror mirror, Size map);

// Replaces `image` by that of the first columns and rows of a part of the plan's map.
void mirror_image(const Field& part, Size kept, const Draft& plan, Field& image);

}  // namespace pendula
