// Recipes as TOML text, on their own or inside a PNG. docs/recipes.md describes the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "host/recipe.hpp"

namespace pendula {

inline constexpr int recipe_format = 1;

// Every setting that the map uses, defaults included, so that a later change of default cannot alter it.
std::string to_toml(const Recipe& recipe);

// These throw `InputError`, naming the line where there is one.
Recipe from_toml(std::string_view text);
Recipe load_recipe(const std::filesystem::path& png_or_toml);

}  // namespace pendula
