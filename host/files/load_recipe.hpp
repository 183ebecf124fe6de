#pragma once

#include <filesystem>

#include "host/recipe/recipe.hpp"

namespace pendula {

// From any file that holds one: a PNG, an .npz, a store or a TOML text. Throws `InputError`, naming the file.
Recipe load_recipe(const std::filesystem::path& path);

// What a user means by a model: a built-in one, a shipped system, or a system's file. Throws `InputError`.
const ModelEntry& load_model(const std::string& name_or_path);

}  // namespace pendula
