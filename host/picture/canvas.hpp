// Something to draw on. Scenes, axes and plots are described once against this, for files and for the viewer.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "host/base/image.hpp"

namespace pendula {

struct Ink {
    Rgb colour;
    double opacity = 1;
};

struct Lettering {
    double size;  // the height of a line, in pixels
    Rgb colour;
    Spot anchor{0, 0.5};       // the point of the text that is placed, as shares of its width and height
    bool runs_upward = false;  // as beside a vertical axis
};

class Canvas {
  public:
    virtual ~Canvas() = default;

    virtual void stroke(std::span<const Spot> points, double width, Ink ink) = 0;
    virtual void disc(Spot center, double radius, Ink ink) = 0;
    virtual void fill(Box box, Ink ink) = 0;  // on whole pixels
    virtual void text(Spot at, std::string_view text, const Lettering& lettering) = 0;
    virtual double text_width(std::string_view text, double size) const = 0;

    // Confines drawing to a box until `unclip`. Does not nest.
    virtual void clip(Box box) = 0;
    virtual void unclip() = 0;

    void line(Spot from, Spot to, double width, Ink ink) { stroke(std::array{from, to}, width, ink); }
};

struct Theme {
    Rgb background, text, faint, grid;
    std::array<Rgb, 8> series;
    double em = 15;  // the height of a line of text, in pixels; all sizes follow from it

    double hairline() const { return std::max(1.0, em / 16); }
    double small() const { return em * 0.87; }
};

constexpr Theme dark_theme(double em) {
    return {rgb(0x0f1118),
            rgb(0xe4e7ee),
            rgb(0x939bad),
            rgb(0x232735),
            {rgb(0x5ec8f2), rgb(0xffb04a), rgb(0xf2669b), rgb(0x7ddc8c), rgb(0xb79cff), rgb(0xf5e663), rgb(0x4fd6c4),
             rgb(0xc9ced9)},
            em};
}

// The series are Okabe and Ito's, which readers with any colour vision can tell apart.
constexpr Theme paper_theme(double em) {
    return {rgb(0xffffff),
            rgb(0x15171c),
            rgb(0x444a57),
            rgb(0xe4e6eb),
            {rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x000000),
             rgb(0x999999)},
            em};
}

// The colour a share of the way from one to another.
constexpr Rgb mixed(Rgb from, Rgb to, double share) {
    const auto channel = [share](int a, int b) { return static_cast<std::uint8_t>(0.499 + a + share * (b - a)); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

// The font of all text: Inter, in OpenType form.
std::span<const unsigned char> font_bytes();

}  // namespace pendula
