#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/base/geometry.hpp"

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

}  // namespace pendula
