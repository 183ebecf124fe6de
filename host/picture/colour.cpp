#include "host/picture/colour.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pendula {
namespace {

using Triple = std::array<double, 3>;

// The cube roots of the cone responses. OKLab (Ottosson, 2020) is linear in them, so blending them is blending in it.
Triple to_cones(Light c) {
    return {std::cbrt(0.4122214708 * c.r + 0.5363325363 * c.g + 0.0514459929 * c.b),
            std::cbrt(0.2119034982 * c.r + 0.6806995451 * c.g + 0.1073969566 * c.b),
            std::cbrt(0.0883024619 * c.r + 0.2817188376 * c.g + 0.6299787005 * c.b)};
}

Light from_cones(Triple roots) {
    for (double& root : roots) root = root * root * root;
    const auto [l, m, s] = roots;
    const auto channel = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); };
    return {channel(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
            channel(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
            channel(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

float decode(std::uint8_t code) {
    const double level = code / 255.0;
    return static_cast<float>(level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4));
}

// Fine enough that every code survives decoding and encoding, even near black.
constexpr int light_levels = 8192;

const std::array<std::uint8_t, light_levels + 1> srgb_codes = [] {
    std::array<std::uint8_t, light_levels + 1> codes{};
    std::uint8_t code = 0;
    float next_at = decode(1) / 2;
    for (int level = 0; level <= light_levels; ++level) {
        if (code < 255 && static_cast<float>(level) > next_at * light_levels) {
            ++code;
            next_at = (decode(code) + decode(std::min(code + 1, 255))) / 2;
        }
        codes.at(level) = code;
    }
    return codes;
}();

}  // namespace

Light to_light(Rgb colour) {
    return {decode(colour.r), decode(colour.g), decode(colour.b)};
}

Rgb to_rgb(Light light) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): light is never negative
    const auto encode = [](float channel) { return srgb_codes[static_cast<int>(channel * light_levels + 0.5F)]; };
    return {encode(light.r), encode(light.g), encode(light.b)};
}

Light blend(const Palette& palette, double position) {
    const auto count = static_cast<int>(palette.stops.size());
    const int segments = palette.has_bands ? count / 2 : count - 1;
    const int segment = std::min(static_cast<int>(position * segments), segments - 1);
    const double share = position * segments - segment;
    const int first = palette.has_bands ? 2 * segment : segment;

    Triple mixed = to_cones(to_light(palette.stops[first]));
    const Triple next = to_cones(to_light(palette.stops[first + 1]));
    for (std::size_t i = 0; i < mixed.size(); ++i) mixed.at(i) += share * (next.at(i) - mixed.at(i));
    return from_cones(mixed);
}

}  // namespace pendula
