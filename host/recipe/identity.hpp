// What identifies a map: the values, and not the spellings, of the settings that shape it. Stored numerics, stores,
// crops and movies all decide by this whether two recipes are of one map.
#pragma once

#include <optional>
#include <string_view>

#include "host/recipe/recipe.hpp"

namespace pendula {

// Throws `InputError` when the recipe has no valid window.
MapIdentity identity_of(const Recipe& recipe);

// The name of a setting in which two maps differ. `is_compared` can leave some out.
std::optional<std::string_view> difference(const MapIdentity& a, const MapIdentity& b,
                                           bool (*is_compared)(const Parameter&));

// The recipe's `resolved` if that is of the map that it now describes, and otherwise an empty one for that map.
Resolved resolved_of(const Recipe& recipe);

// The recipe, with this as what its automatic colour range comes to.
Recipe with_auto_range(Recipe recipe, ValueRange range);

// √(l1/g), in seconds. For either of the two that is an axis it takes the middle of that axis's default window, so
// that moving the window does not change it. Infinite without gravity.
double tau_of(const Recipe& recipe);

// The value of a parameter of `Kind::time`. Throws `InputError` for one in tau without gravity.
double seconds(const Recipe& recipe, std::string_view name);

}  // namespace pendula
