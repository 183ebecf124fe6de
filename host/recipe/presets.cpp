#include "host/recipe/presets.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {

const std::vector<Preset>& presets() {
    static const std::vector<Preset> table{
        {"classic", "from (120°, −10°): the textbook's chaotic swing", {{"select", "120,-10"}}},
        {"horizontal", "both arms level, from (90°, 90°)", {{"select", "90,90"}}},
        {"high", "nearly upright, from (170°, 80°)", {{"select", "170,80"}}},
        {"damped", "from (130°, −30°), with a damping of 0.02", {{"select", "130,-30"}, {"damping", "0.02"}}},
        {"twins",
         "θ₂ = 89° against 90°, on a long arm with a heavy tip",
         {{"select", "120,90"}, {"l1", "2"}, {"m2", "5"}, {"g", "9.8"}, {"twin", "theta2"}, {"offset", "-1"}}},
        {"fan", "500 neighbours that peel apart", {{"select", "150,100"}, {"fan", "500"}}},
        {"beats",
         "two pendulums trade their swing through a spring",
         {{"model", "spring"}, {"l1", "1.5"}, {"l2", "1.5"}, {"g", "9.8"}, {"select", "25,0"}}},
        {"space",
         "two rods, free in 3-D",
         {{"model", "spherical"}, {"measure", "lyapunov"}, {"phi1", "20"}, {"phi2", "-30"}, {"select", "100,20"}}},
        {"heyl",
         "the well-known figure: rods, decade bands to 10,000 √(l1/g)",
         {{"model", "compound"}, {"flip", "either"}, {"t-max", "10000tau"}, {"palette", "decades"}}},
        {"folds", "folded ribbons of early flips", {{"center", "100,52"}, {"span", "20"}}},
        {"feather",
         "plumes that meet where both arms stand upright",
         {{"center", "160,160"}, {"span", "40"}, {"flip", "inner"}, {"palette", "lagoon"}}},
        {"whorls",
         "the Lyapunov exponent after ten seconds",
         {{"measure", "lyapunov"}, {"center", "120,130"}, {"span", "70"}, {"t-max", "10"}}},
        {"petals",
         "the flips of two pendulums on a stiff spring",
         {{"model", "spring"}, {"stiffness", "8"}, {"t-max", "30"}}},
        {"abyss",
         "a window 1e-18° wide",
         {{"center", "103.53904915258972561087,56.70743845944226968454"}, {"span", "1e-18"}, {"t-max", "205"}}},
    };
    return table;
}

const Preset& preset(std::string_view name) {
    if (const Preset* found = find_named(presets(), lowercase(trimmed(name)))) return *found;
    const std::vector<std::string> names = names_of(presets());
    throw InputError("@preset must be {}, got {}{}", alternatives(names), in_quotes(name), suggestion(name, names));
}

}  // namespace pendula
