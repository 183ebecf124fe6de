#include "host/recipe/palettes.hpp"

#include <initializer_list>
#include <ranges>

namespace pendula {
namespace {

std::vector<Rgb> stops(std::initializer_list<std::uint32_t> hexes) {
    return {std::from_range, hexes | std::views::transform(rgb)};
}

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
        {"wheel", "blue through white to red, and round through dark plum: for angles",
         stops({0x2b1a3d, 0x3b4fa8, 0x4aa3d8, 0xb5e0e0, 0xfaf3e3, 0xf7c873, 0xe8763f, 0xa62f52, 0x2b1a3d}),
         rgb(0x808080), rgb(0x000000), green},
        {"tide", "blue through white to red: for values of either sign",
         stops({0x16245e, 0x2f6bb3, 0x8cc0de, 0xf7f4ee, 0xf0a873, 0xc9433a, 0x5c0f24}), rgb(0x808080), rgb(0x000000),
         green},
        {"decades", "green, red, purple and blue for times up to 10, 100, 1000 and 10000 √(l1/g)",
         stops({0x06330f, 0x4ee05a, 0x5c0a0a, 0xff4538, 0x4a1266, 0xc65cf0, 0x14237a, 0x5c8dff}), rgb(0xffffff),
         rgb(0xc9c9c9), rgb(0xffd400), true},
    };
    return table;
}

}  // namespace pendula
