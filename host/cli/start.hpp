// The one pendulum that a command is about: a start given by options, or a pixel of a map.
#pragma once

#include "host/cli/arguments.hpp"
#include "host/trace.hpp"

namespace pendula::cli {

inline constexpr Option pixel_option{"--pixel", "COL,ROW",
                                     "replay this pixel of the map, counted from 0,0 at the top left"};

struct ChosenPendulum {
    TracePlan plan;
    Recipe recipe;  // with the start among its settings
};

// A start runs for 10 s unless the recipe says otherwise.
ChosenPendulum chosen_pendulum(const Arguments& arguments, const Method* method = nullptr,
                               double tolerance = default_tolerance);

// The options that describe one pendulum's run.
bool is_of_one_run(const Parameter& each);

std::string methods_help();

// The recipe, with this t_max unless the options give one. For commands whose runs have nothing to do with a map's.
Recipe recipe_running_for(const Arguments& arguments, std::string_view t_max);

}  // namespace pendula::cli
