// How the command line spells settings. The viewer prints commands too.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/recipe.hpp"
#include "host/system/system.hpp"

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
    for (const Parameter& each : recipe.schema()) {
        const bool is_typed = recipe.model().is_typed();
        if (is_typed && each.name == "model")
            words.push_back("--model " + shell_word(recipe.model().system->source.name));
        if (each.name == "measure" || recipe.is_default(each.name)) continue;
        if (is_typed && each.is_quantity()) {
            words.push_back("--set " + shell_word(fmt::format("{}={}", each.plain_name(), recipe.text(each.name))));
            continue;
        }
        words.push_back(option_name(each.name));
        if (!each.is_switch()) words.push_back(shell_word(recipe.text(each.name)));
    }
    return join(words, " ");
}

}  // namespace pendula::cli
