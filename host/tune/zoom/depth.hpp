#pragma once

#include <string>

#include "host/recipe/recipe.hpp"

namespace pendula {

// The measure's default t_max, lengthened for a narrow window, whose pendulums take longer to part. As a setting.
std::string t_max_for_depth(const Recipe& recipe);

}  // namespace pendula
