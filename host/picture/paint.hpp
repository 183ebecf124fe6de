// Turns values into colours. Files and the viewer both paint with this, so they agree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/base/image.hpp"
#include "host/picture/colour.hpp"
#include "host/plan/plan.hpp"
#include "host/render/render.hpp"

namespace pendula {

// Doubles hold a sum of floats all but exactly, so the order of adding does not show.
struct LightSum {
    double r = 0, g = 0, b = 0, count = 0;

    LightSum& operator+=(const LightSum& other) {
        return *this = {r + other.r, g + other.g, b + other.b, count + other.count};
    }
    Rgb mean() const {
        return to_rgb({static_cast<float>(r / count), static_cast<float>(g / count), static_cast<float>(b / count)});
    }
};

class ColourScale {
  public:
    // A banded palette ignores `range`.
    ColourScale(const Draft& plan, ValueRange range);
    explicit ColourScale(const Draft& plan) : ColourScale(plan, plan.picture.range.value_or(ValueRange{})) {}

    const Palette& palette() const { return *palette_; }
    ValueRange range() const { return range_; }

    // Where a value, in the unit shown, lies on the palette: 0 at the range's first end and 1 at its second.
    double position(double value) const;

    Rgb colour_at(double position) const { return entry_at(position).rgb; }

    // The mean of some samples, in linear light.
    Rgb colour_of(const Field& values, Rect part) const;
    LightSum sum(const Field& values, Rect part) const;

    // A row of the tile, counted from its top.
    void paint_row(const Tile& tile, int row, std::span<Rgb> pixels) const;

    // Into its place in a picture of the whole map.
    void paint(const Tile& tile, Image& image) const;

  private:
    // In both forms, since most pixels have one sample and need no mean.
    struct Entry {
        explicit Entry(Light given) : light(given), rgb(to_rgb(given)) {}
        Light light;
        Rgb rgb;
    };

    double scaled(double value) const;
    static int index_at(double position);
    const Entry& entry_at(double position) const { return entries_[index_at(position)]; }
    void fill_bins();
    const Entry& entry_of(const Results& results, std::size_t index) const;

    const Palette* palette_;
    ValueRange range_;
    int channel_;
    double shown_per_value_;
    bool is_log_;
    double latest_;  // s; a later event counts as not by t_max
    double origin_ = 0, slope_ = 0;
    std::vector<Entry> entries_;
    std::vector<Entry> by_status_;

    // On a log scale, the leading bits of a value number a bin. All values of most bins have one entry, which spares
    // them the logarithm; the other bins hold −1.
    std::vector<std::int16_t> bins_;
    std::uint64_t first_bin_ = 0;
    int bin_shift_ = 0;
};

}  // namespace pendula
