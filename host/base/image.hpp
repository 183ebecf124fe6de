#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/base/geometry.hpp"
#include "kernels/interface/job.hpp"

namespace pendula {

// A colour in sRGB.
struct Rgb {
    std::uint8_t r = 0, g = 0, b = 0;
    bool operator==(const Rgb&) const = default;
};

constexpr Rgb rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex)};
}

// A rectangle of anything, row 0 on top.
template <class Cell>
struct Grid {
    Size size;
    std::vector<Cell> cells;

    Grid() = default;
    explicit Grid(Size size, Cell fill = {}) : size(size), cells(static_cast<std::size_t>(size.pixels()), fill) {}

    Cell& at(int col, int row) { return cells[static_cast<std::size_t>(row) * size.width + col]; }
    const Cell& at(int col, int row) const { return cells[static_cast<std::size_t>(row) * size.width + col]; }
};

using Image = Grid<Rgb>;
using Field = Grid<double>;  // a map's values, with the special ones of kernels/job.hpp

// Copies what fits, with the corner of `from` at (col, row).
template <class Cell>
void paste(const Grid<Cell>& from, Grid<Cell>& to, int col, int row) {
    const Rect shared =
        intersection({col, row, from.size.width, from.size.height}, {0, 0, to.size.width, to.size.height});
    for (int y = shared.row; y < shared.row + shared.height && shared.width > 0; ++y) {
        std::copy_n(&from.at(shared.col - col, y - row), shared.width, &to.at(shared.col, y));
    }
}

// Users' arrays hold +inf for both kinds of "never".
template <class Real>
Real value_in_files(double value) {
    return static_cast<Real>(value == out_of_reach ? not_by_t_max : value);
}

}  // namespace pendula
