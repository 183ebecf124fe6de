#include "host/picture/paint.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "host/base/threads.hpp"
#include "host/recipe/identity.hpp"

namespace pendula {
namespace {

constexpr int entry_count = 1024;  // a multiple of any number of bands

}  // namespace

ColourScale::ColourScale(const Draft& plan, ValueRange range)
    : palette_(plan.picture.palette),
      range_(range),
      channel_(plan.picture.channel),
      shown_per_value_(plan.shown_channel().shown(1)),
      is_log_(plan.shown_channel().is_log()),
      latest_(plan.settings.measure->kind == ValueKind::event_time ? plan.job.schedule.t_max * (1 + 1e-6) : infinity) {
    // A value that is ok comes here only when it lies past t_max.
    for (const Rgb colour : {palette_->not_by_t_max, palette_->not_by_t_max, palette_->cannot_flip, palette_->failed,
                             escape_colour, no_start_colour})
        by_status_.emplace_back(to_light(colour));
    if (palette_->has_bands) {
        const double natural_time = resolved_of(plan.recipe).tau.value_or(tau_of(plan.recipe));
        range_ = {natural_time, natural_time * std::pow(10.0, static_cast<double>(palette_->stops.size()) / 2)};
    }
    origin_ = scaled(range_.low);
    slope_ = 1 / (scaled(range_.high) - origin_);

    // A cyclic palette's ends are one colour, so they are left out unless the range is a whole turn.
    const bool is_whole_turn = plan.shown_channel().is_cyclic() && std::fabs(range.high - range.low) == 360;
    const double margin = palette_->stops.front() == palette_->stops.back() && !is_whole_turn ? 0.1 : 0;
    for (int i = 0; i < entry_count; ++i)
        entries_.emplace_back(blend(*palette_, margin + (1 - 2 * margin) * (i + 0.5) / entry_count));
    if (is_log_) fill_bins();
}

void ColourScale::fill_bins() {
    const auto bits_of = [&](double shown) { return std::bit_cast<std::uint64_t>(shown / shown_per_value_); };
    const std::uint64_t low = bits_of(std::min(range_.low, range_.high)),
                        high = bits_of(std::max(range_.low, range_.high));
    bin_shift_ = std::bit_width((high - low) / (32 * entry_count));
    first_bin_ = low >> bin_shift_;
    const auto index_of = [&](std::uint64_t bin) {
        return index_at(position(std::bit_cast<double>(bin << bin_shift_) * shown_per_value_));
    };
    int index = index_of(first_bin_);
    for (std::uint64_t bin = first_bin_; bin <= high >> bin_shift_; ++bin) {
        const int before = std::exchange(index, index_of(bin + 1));
        bins_.push_back(static_cast<std::int16_t>(index == before ? index : -1));
    }
}

double ColourScale::scaled(double value) const {
    return is_log_ ? std::log(value) : value;
}

double ColourScale::position(double value) const {
    return (scaled(value) - origin_) * slope_;
}

int ColourScale::index_at(double position) {
    const double entry = position * entry_count;
    return entry > 0 ? static_cast<int>(std::min(entry, entry_count - 1.0)) : 0;
}

[[gnu::always_inline]] inline const ColourScale::Entry& ColourScale::entry_of(const Results& results,
                                                                              std::size_t index) const {
    const Status status = results.status(index);
    const double value = results.value(index, channel_);
    if (status == Status::ok && value <= latest_) {
        const std::uint64_t bin = (std::bit_cast<std::uint64_t>(value) >> bin_shift_) - first_bin_;
        return bin < bins_.size() && bins_[bin] >= 0 ? entries_[bins_[bin]]
                                                     : entry_at(position(value * shown_per_value_));
    }
    return by_status_[std::to_underlying(status)];
}

LightSum ColourScale::sum(const Field& values, Rect part) const {
    LightSum total;
    for (int row = part.row; row < part.row + part.height; ++row) {
        for (int col = part.col; col < part.col + part.width; ++col) {
            const Light sample = entry_of(values, values.index(col, row)).light;
            total += {sample.r, sample.g, sample.b, 1};
        }
    }
    return total;
}

Rgb ColourScale::colour_of(const Field& values, Rect part) const {
    if (part.width == 1 && part.height == 1) return entry_of(values, values.index(part.col, part.row)).rgb;
    return sum(values, part).mean();
}

void ColourScale::paint_row(const Tile& tile, int row, std::span<Rgb> pixels) const {
    const int samples = tile.samples;
    const std::size_t first = tile.values.index(0, row);
    for (int col = 0; col < tile.rect.width; ++col) {
        pixels[col] = samples == 1 ? entry_of(tile.values, first + col).rgb
                                   : sum(tile.values, {col * samples, row * samples, samples, samples}).mean();
    }
}

void ColourScale::paint(const Tile& tile, Image& image) const {
    parallel_for(tile.rect.height, 50000 / (tile.values.size.width * tile.samples), [&](int row) {
        paint_row(tile, row, std::span(&image.at(tile.rect.col, tile.rect.row + row), tile.rect.width));
    });
}

}  // namespace pendula
