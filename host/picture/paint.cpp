#include "host/picture/paint.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/recipe/identity.hpp"

namespace pendula {
namespace {

constexpr int entry_count = 1024;  // a multiple of any number of bands

}  // namespace

ColourScale::ColourScale(const Draft& plan, ValueRange range)
    : palette_(plan.picture.palette),
      range_(range),
      is_log_(plan.settings.measure->is_log()),
      latest_(plan.settings.measure->kind == ValueKind::event_time ? plan.job.schedule.t_max * (1 + 1e-6)
                                                                   : not_by_t_max),
      entries_(entry_count),
      not_by_t_max_(to_light(palette_->not_by_t_max)),
      out_of_reach_(to_light(palette_->out_of_reach)),
      failed_(to_light(palette_->failed)) {
    if (palette_->has_bands) {
        const double natural_time = resolved_of(plan.recipe).tau.value_or(tau_of(plan.recipe));
        range_ = {natural_time, natural_time * std::pow(10.0, static_cast<double>(palette_->stops.size()) / 2)};
    }
    origin_ = scaled(range_.low);
    slope_ = 1 / (scaled(range_.high) - origin_);
    for (int i = 0; i < entry_count; ++i) entries_[i] = blend(*palette_, (i + 0.5) / entry_count);
}

double ColourScale::scaled(double value) const {
    return is_log_ ? std::log(value) : value;
}

double ColourScale::position(double value) const {
    return (scaled(value) - origin_) * slope_;
}

const Light& ColourScale::entry_at(double position) const {
    const double entry = position * entry_count;
    return entries_[entry > 0 ? static_cast<int>(std::min(entry, entry_count - 1.0)) : 0];
}

Light ColourScale::light(double value) const {
    if (std::isfinite(value) && value <= latest_) return entry_at(position(value));
    if (std::isnan(value)) return failed_;
    return value == out_of_reach ? out_of_reach_ : not_by_t_max_;
}

LightSum ColourScale::sum(const Field& values, Rect part) const {
    LightSum total;
    for (int row = part.row; row < part.row + part.height; ++row) {
        for (int col = part.col; col < part.col + part.width; ++col) {
            const Light sample = light(values.at(col, row));
            total += {sample.r, sample.g, sample.b, 1};
        }
    }
    return total;
}

void ColourScale::paint(const Tile& tile, Image& image) const {
    const int samples = tile.samples;
    parallel_for(tile.rect.height, 50000 / (tile.values.size.width * samples), [&](int row) {
        for (int col = 0; col < tile.rect.width; ++col) {
            image.at(tile.rect.col + col, tile.rect.row + row) =
                samples == 1 ? to_rgb(light(tile.values.at(col, row)))
                             : sum(tile.values, {col * samples, row * samples, samples, samples}).mean();
        }
    });
}

}  // namespace pendula
