#include "host/presets.hpp"

#include "host/error.hpp"
#include "host/text.hpp"

namespace pendula {

const std::vector<Preset>& presets() {
    static const std::vector<Preset> table{
        {"heyl",
         "the well-known figure: uniform rods, either arm, decade bands up to 10,000 √(l1/g)",
         {{"model", "compound"}, {"flip", "either"}, {"t-max", "10000tau"}, {"palette", "decades"}}},
    };
    return table;
}

const Preset& preset(std::string_view name) {
    if (const Preset* found = find_named(presets(), lowercase(trimmed(name)))) return *found;
    const std::vector<std::string> names = names_of(presets());
    throw InputError("--preset must be {}, got {}{}", alternatives(names), in_quotes(name), suggestion(name, names));
}

}  // namespace pendula
