// The one pendulum that a command is about: a start given by options, or a pixel of a map.
#pragma once

#include "host/cli/arguments.hpp"
#include "host/motion/trace.hpp"

namespace pendula::cli {

inline constexpr Option pixel_option{"--pixel", "COL,ROW",
                                     "replay this pixel of the map, counted from 0,0 at the top left", true};

struct ChosenPendulum {
    TracePlan plan;
    Recipe recipe;  // with the start among its settings
    Recipe stored;  // for its pictures: with the start selected, on the map that it is a pixel of if it is one
};

// The recipe, with a start for its axes: that of the options, or else the selected point, or else the window's centre.
Recipe start_of(const Arguments& arguments);

// A pixel runs as long as in its map. A start runs for 10 s, unless a recipe for that one pendulum says otherwise.
ChosenPendulum chosen_pendulum(const Arguments& arguments, const Method* method = nullptr,
                               double tolerance = default_tolerance);

// Such as "from theta1 120°, theta2 -10°".
std::string start_text(const Recipe& recipe);

std::string methods_help();

// For commands whose runs have nothing to do with a map's. These have this t_max, unless the options give one; an
// empty one leaves it unset.

// The pendulum alone.
Recipe pendulum_running_for(const Arguments& arguments, std::string_view t_max);

// The pendulum and its start.
Recipe start_running_for(const Arguments& arguments, std::string_view t_max);

// Whether the pendulum would hang at rest only because nobody has said where it starts.
bool lacks_start(const Arguments& arguments, const Recipe& recipe);

void set_classic_start(Recipe& recipe);

}  // namespace pendula::cli
