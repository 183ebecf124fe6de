#include "host/picture/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

namespace pendula {
namespace {

std::vector<Rgb> stops(std::initializer_list<std::uint32_t> hexes) {
    std::vector<Rgb> colours(hexes.size());
    std::ranges::transform(hexes, colours.begin(), rgb);
    return colours;
}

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

const std::vector<Palette>& palettes() {
    constexpr Rgb green = rgb(0x00ff55);
    constexpr Rgb magenta = rgb(0xff00ff);
    // viridis and magma are sampled from the CC0 colour maps of Nathaniel Smith, Stéfan van der Walt and Eric Firing.
    static const std::vector<Palette> table{
        {"ember", "cream through amber and crimson to indigo",
         stops({0xfff6dc, 0xffd782, 0xfda647, 0xf1703c, 0xd53f56, 0xa32a70, 0x6c237c, 0x3a2070}), rgb(0x172552),
         rgb(0x05050c), green},
        {"lagoon", "night blue through teal to sand",
         stops({0x060b26, 0x10285e, 0x134d87, 0x0f7799, 0x24a29b, 0x77c68f, 0xd1e18c, 0xfff8d6}), rgb(0xffffff),
         rgb(0x000000), magenta},
        {"aurora", "mint through blue to violet",
         stops({0xf2ffe3, 0xaff0bd, 0x5fd6bd, 0x26b0c4, 0x2b84c6, 0x4a55b4, 0x542b86, 0x3d1350}), rgb(0x120a1f),
         rgb(0x000000), rgb(0xff3b00)},
        {"viridis", "purple through green to yellow",
         stops({0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c, 0x1fa088,
                0x28ae80, 0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725}),
         rgb(0xffffff), rgb(0xd0d0d0), rgb(0xff2a00)},
        {"magma", "black through purple and red to cream",
         stops({0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779, 0xd0416f,
                0xe75263, 0xf56b5c, 0xfc8961, 0xfea772, 0xfec488, 0xfde2a3, 0xfcfdbf}),
         rgb(0xffffff), rgb(0xc4c8d0), green},
        {"grey", "black to light grey, for print", stops({0x101010, 0xc8c8c8}), rgb(0xe4e4e4), rgb(0xffffff), magenta},
        {"decades", "green, red, purple and blue for times up to 10, 100, 1000 and 10000 √(l1/g)",
         stops({0x06330f, 0x4ee05a, 0x5c0a0a, 0xff4538, 0x4a1266, 0xc65cf0, 0x14237a, 0x5c8dff}), rgb(0xffffff),
         rgb(0xc9c9c9), rgb(0xffd400), true},
    };
    return table;
}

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
