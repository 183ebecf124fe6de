// Sizes, points and rectangles in pixels, with row 0 on top.
#pragma once

#include <algorithm>
#include <cmath>

namespace pendula {

struct Size {
    int width = 0, height = 0;
    double pixels() const { return static_cast<double>(width) * height; }
    bool operator==(const Size&) const = default;
};

struct Pixel {
    int col = 0, row = 0;
    bool operator==(const Pixel&) const = default;
};

struct Rect {
    int col = 0, row = 0, width = 0, height = 0;
    bool operator==(const Rect&) const = default;

    bool contains(Pixel pixel) const {
        return pixel.col >= col && pixel.col < col + width && pixel.row >= row && pixel.row < row + height;
    }
};

// Empty when its width or height is not positive.
inline Rect intersection(Rect a, Rect b) {
    const int col = std::max(a.col, b.col), row = std::max(a.row, b.row);
    return {col, row, std::min(a.col + a.width, b.col + b.width) - col,
            std::min(a.row + a.height, b.row + b.height) - row};
}

// In pixels from the top left corner.
struct Spot {
    double x = 0, y = 0;
};

struct Box {
    double x = 0, y = 0, width = 0, height = 0;

    double right() const { return x + width; }
    double bottom() const { return y + height; }
    Spot at(double across, double down) const { return {x + across * width, y + down * height}; }
    bool holds(Spot spot) const { return spot.x >= x && spot.x < right() && spot.y >= y && spot.y < bottom(); }
    Box rounded() const { return {std::round(x), std::round(y), std::round(width), std::round(height)}; }
    Size size() const { return {static_cast<int>(width), static_cast<int>(height)}; }
    Box inset(double left, double top, double from_right, double from_bottom) const {
        return {x + left, y + top, std::max(1.0, width - left - from_right), std::max(1.0, height - top - from_bottom)};
    }
};

}  // namespace pendula
