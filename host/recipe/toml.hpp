// Recipes as TOML text, on their own or inside a PNG. docs/recipes.md describes the format.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "host/recipe/recipe.hpp"

namespace pendula {

inline constexpr int recipe_format = 2;

// Every setting that the map uses, defaults included, so that a later change of default cannot alter it.
std::string to_toml(const Recipe& recipe);

// Throws `InputError`, naming the line where there is one.
Recipe from_toml(std::string_view text);

// What writing and reading share.

// Ties `resolved` to the map that it belongs to, so that a recipe edited into another is planned afresh.
std::string checksum_of(const std::map<std::string_view, std::string>& settings);

}  // namespace pendula
