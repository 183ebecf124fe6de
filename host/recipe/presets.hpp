// Named recipes, shared by the command line and the viewer.
#pragma once

#include <string_view>
#include <vector>

#include "host/recipe/recipe.hpp"

namespace pendula {

struct Preset {
    std::string_view name;
    std::string_view description;
    Recipe recipe;
};

const std::vector<Preset>& presets();

// Throws `InputError` for an unknown name.
const Preset& preset(std::string_view name);

}  // namespace pendula
