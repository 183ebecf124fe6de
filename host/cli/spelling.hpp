// How the command line spells settings. The viewer prints commands too.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/recipe.hpp"

namespace pendula::cli {

inline std::string option_name(std::string_view setting) {
    return setting == "output" ? "-o" : fmt::format("--{}", setting);
}

inline std::string with_options_spelt(std::string_view message) {
    return spelt(message, option_name);
}

// The options that give a recipe, quoted for a shell, without the measure and without defaults.
inline std::string options_of(const Recipe& recipe) {
    std::vector<std::string> words;
    for (const Parameter& each : parameters()) {
        if (each.name == "measure" || recipe.is_default(each.name)) continue;
        words.push_back(option_name(each.name));
        if (!each.is_switch()) words.push_back(shell_word(recipe.text(each.name)));
    }
    return join(words, " ");
}

}  // namespace pendula::cli
