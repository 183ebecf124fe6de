// A canvas in memory, antialiased, which needs no GL.
#pragma once

#include <cstdint>
#include <vector>

#include "host/picture/canvas.hpp"

namespace pendula {

class Raster final : public Canvas {
  public:
    Raster(Size size, Rgb background);

    void stroke(std::span<const Spot> points, double width, Ink ink) override;
    void disc(Spot center, double radius, Ink ink) override { line(center, center, 2 * radius, ink); }
    void fill(Box box, Ink ink) override;
    void text(Spot at, std::string_view text, const Lettering& lettering) override;
    double text_width(std::string_view text, double size) const override;
    void clip(Box box) override;
    void unclip() override { clip(bounds()); }

    Box bounds() const { return {0, 0, 1.0 * image.size.width, 1.0 * image.size.height}; }

    // Copies a picture, each of its pixels `zoom` wide.
    void paste(const Image& picture, int col, int row, int zoom = 1);

    Image image;

  private:
    void cover(Spot from, Spot to, double radius, float strength);
    void blend(int col, int row, Rgb colour, double share);

    int left_ = 0, top_ = 0, right_ = 0, bottom_ = 0;  // of the clip

    // A stroke's coverage is gathered first, so that its segments do not darken one another where they meet.
    Grid<std::uint8_t> coverage_;
    std::vector<std::size_t> covered_;
};

}  // namespace pendula
