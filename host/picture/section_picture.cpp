#include "host/picture/section_picture.hpp"

#include <cmath>

#include "host/picture/plot.hpp"
#include "host/picture/raster.hpp"

namespace pendula {
namespace {

// Hues a golden angle apart, so that neighbouring orbits differ.
Rgb orbit_colour(std::size_t orbit, bool is_on_dark) {
    const double hue = 2.39996 * static_cast<double>(orbit);
    const auto channel = [&](double shift) {
        const double level = 0.5 + 0.5 * std::cos(hue + shift);
        return static_cast<std::uint8_t>(is_on_dark ? 80 + 175 * level : 10 + 195 * level);
    };
    return {channel(0), channel(2.094), channel(4.189)};
}

}  // namespace

Image paint_section(const Section& section, Size size, const Theme& theme) {
    Raster raster(size, theme.background);
    const double spacing = std::sqrt(size.pixels() / std::max(1e3, static_cast<double>(section.point_count())));
    const double radius = std::max(0.55, std::sqrt(spacing * std::sqrt(size.pixels())) / 75);
    std::vector<Ink> inks(section.passages.size());
    for (std::size_t orbit = 0; orbit < inks.size(); ++orbit)
        inks[orbit] = {orbit_colour(orbit, theme.background.g < 128)};
    section.for_each_point(
        [&](std::size_t orbit, Spot place) { raster.disc(raster.bounds().at(place.x, place.y), radius, inks[orbit]); });
    return std::move(raster.image);
}

void draw_axes(Canvas& canvas, const Theme& theme, Box inner, const Section& section) {
    draw_axes(canvas, theme, inner,
              Scale{.title = "θ₂ (°)", .low = section.degrees.low, .high = section.degrees.high, .is_degrees = true},
              Scale{"p₂ (kg m²/s)", section.momenta.low, section.momenta.high});
}

}  // namespace pendula
