#include "host/picture/raster.hpp"

#include <cmath>

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

#include "host/base/text.hpp"

namespace pendula {
namespace {

const stbtt_fontinfo& typeface() {
    static const stbtt_fontinfo info = [] {
        stbtt_fontinfo font{};
        stbtt_InitFont(&font, font_bytes().data(), 0);
        return font;
    }();
    return info;
}

std::vector<int> glyphs_of(std::string_view text) {
    std::vector<int> glyphs;
    for (const char32_t letter : code_points(text))
        glyphs.push_back(stbtt_FindGlyphIndex(&typeface(), static_cast<int>(letter)));
    return glyphs;
}

double advance_of(int glyph) {
    int advance = 0;
    stbtt_GetGlyphHMetrics(&typeface(), glyph, &advance, nullptr);
    return advance;
}

int clamped(double position, int low, int high) {
    return static_cast<int>(std::clamp<double>(position, low, high));
}

}  // namespace

Raster::Raster(Size size, Rgb background)
    : image(size, background), right_(size.width), bottom_(size.height), coverage_(size) {}

void Raster::clip(Box box) {
    left_ = clamped(std::round(box.x), 0, image.size.width);
    top_ = clamped(std::round(box.y), 0, image.size.height);
    right_ = clamped(std::round(box.right()), left_, image.size.width);
    bottom_ = clamped(std::round(box.bottom()), top_, image.size.height);
}

void Raster::blend(int col, int row, Rgb colour, double share) {
    if (col >= left_ && col < right_ && row >= top_ && row < bottom_)
        image.at(col, row) = mixed(image.at(col, row), colour, share);
}

void Raster::stroke(std::span<const Spot> points, double width, Ink ink) {
    for (std::size_t i = 1; i < points.size(); ++i) {
        cover(points[i - 1], points[i], std::max(width, 1.0) / 2, static_cast<float>(255 * std::min(width, 1.0)));
    }
    for (const std::size_t index : covered_) {
        image.cells[index] = mixed(image.cells[index], ink.colour, ink.opacity * coverage_.cells[index] / 255);
        coverage_.cells[index] = 0;
    }
    covered_.clear();
}

// A segment with round ends. A pixel is covered by as much as its centre lies inside, give or take half a pixel.
void Raster::cover(Spot from, Spot to, double radius, float strength) {
    const double dx = to.x - from.x, dy = to.y - from.y;
    if (!std::isfinite(dx + dy)) return;
    const double inverse_length2 = 1 / std::max(dx * dx + dy * dy, 1e-12);
    const double outer_radius = radius + 0.5;
    const int end_row = clamped(std::max(from.y, to.y) + outer_radius + 1, top_, bottom_);
    for (int row = clamped(std::min(from.y, to.y) - outer_radius, top_, bottom_); row < end_row; ++row) {
        const double y = row + 0.5 - from.y;
        const auto x_at = [&](double side) {
            return from.x +
                   dx * (std::fabs(dy) < 1e-9 ? (side + 1) / 2 : std::clamp((y + side * outer_radius) / dy, 0.0, 1.0));
        };
        const int end_col = clamped(std::max(x_at(-1), x_at(1)) + outer_radius + 1, left_, right_);
        for (int col = clamped(std::min(x_at(-1), x_at(1)) - outer_radius, left_, right_); col < end_col; ++col) {
            const double x = col + 0.5 - from.x;
            const double along = std::clamp((x * dx + y * dy) * inverse_length2, 0.0, 1.0);
            const double inside =
                outer_radius - std::sqrt((x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
            const auto share = static_cast<std::uint8_t>(strength * std::clamp(inside, 0.0, 1.0));
            std::uint8_t& held = coverage_.at(col, row);
            if (held == 0 && share > 0) covered_.push_back(&held - coverage_.cells.data());
            held = std::max(held, share);
        }
    }
}

void Raster::fill(Box box, Ink ink) {
    const int end_row = clamped(std::round(box.bottom()), top_, bottom_);
    const int end_col = clamped(std::round(box.right()), left_, right_);
    for (int row = clamped(std::round(box.y), top_, bottom_); row < end_row; ++row) {
        for (int col = clamped(std::round(box.x), left_, right_); col < end_col; ++col)
            blend(col, row, ink.colour, ink.opacity);
    }
}

void Raster::paste(const Image& picture, int col, int row, int zoom) {
    for (int y = 0; y < picture.size.height * zoom; ++y) {
        for (int x = 0; x < picture.size.width * zoom; ++x) image.at(col + x, row + y) = picture.at(x / zoom, y / zoom);
    }
}

double Raster::text_width(std::string_view text, double size) const {
    double width = 0;
    for (const int glyph : glyphs_of(text)) width += advance_of(glyph);
    return width * stbtt_ScaleForPixelHeight(&typeface(), static_cast<float>(size));
}

void Raster::text(Spot at, std::string_view text, const Lettering& lettering) {
    const float scale = stbtt_ScaleForPixelHeight(&typeface(), static_cast<float>(lettering.size));
    int ascent = 0;
    stbtt_GetFontVMetrics(&typeface(), &ascent, nullptr, nullptr);
    const auto baseline = static_cast<int>(std::lround(ascent * double{scale} - lettering.anchor.y * lettering.size));
    const auto col = static_cast<int>(std::lround(at.x));
    const auto row = static_cast<int>(std::lround(at.y));

    double pen = -lettering.anchor.x * text_width(text, lettering.size);
    for (const int glyph : glyphs_of(text)) {
        Size size;
        int left = 0;
        int top = 0;
        unsigned char* shape =
            stbtt_GetGlyphBitmapSubpixel(&typeface(), scale, scale, static_cast<float>(pen - std::floor(pen)), 0, glyph,
                                         &size.width, &size.height, &left, &top);
        for (int index = 0; index < size.width * size.height; ++index) {
            const int along = static_cast<int>(std::floor(pen)) + left + index % size.width;
            const int down = baseline + top + index / size.width;
            blend(col + (lettering.runs_upward ? down : along), row + (lettering.runs_upward ? -along : down),
                  lettering.colour, shape[index] / 255.0);
        }
        stbtt_FreeBitmap(shape, nullptr);
        pen += advance_of(glyph) * scale;
    }
}

}  // namespace pendula
