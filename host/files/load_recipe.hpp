#pragma once

#include <filesystem>

#include "host/recipe/recipe.hpp"

namespace pendula {

// From any file that holds one: a PNG, an .npz, a store or a TOML text. Throws `InputError`, naming the file.
Recipe load_recipe(const std::filesystem::path& path);

}  // namespace pendula
