// Turns values into colours. Files and the viewer both paint with this, so they agree.
#pragma once

#include <vector>

#include "host/image.hpp"
#include "host/palette.hpp"
#include "host/plan.hpp"
#include "host/render.hpp"

namespace pendula {

class ColourScale {
  public:
    // A banded palette ignores `range`.
    ColourScale(const Plan& plan, ValueRange range);

    const Palette& palette() const { return *palette_; }
    ValueRange range() const { return range_; }
    bool is_log() const { return is_log_; }

    // Where a finite value lies on the palette: 0 at the range's first end and 1 at its second.
    double position(double value) const;

    Light light(double value) const;
    Rgb colour_at(double position) const { return to_rgb(entry_at(position)); }

    // Paints the tile's pixels, each the mean of its samples in linear light.
    void paint(const Tile& tile, Image& image) const;

  private:
    double scaled(double value) const;
    const Light& entry_at(double position) const;

    const Palette* palette_;
    ValueRange range_;
    bool is_log_;
    double origin_ = 0, slope_ = 0;
    std::vector<Light> entries_;
    Light not_by_t_max_, out_of_reach_, failed_;
};

const Palette& palette_of(const Recipe& recipe);

}  // namespace pendula
