// The columns of a table of starts, by the names that users give them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/recipe/recipe.hpp"

namespace pendula {

// One that holds a start value or a parameter.
struct StartColumn {
    const Parameter* row;     // the model's own
    bool in_radians = false;  // for an angle; otherwise it is in the option's unit

    bool allows(double value) const;

    // Of any text that the option takes, such as "pi/2" or "auto". Throws `InputError` for another.
    double value_of(std::string_view text) const;
};

// What a heading names: "theta1" as the option does, "theta1_rad" as a trace does, or "Theta 1 (deg)" and "θ₁" as
// people do. Nothing for any other column.
std::optional<StartColumn> find_column(std::string_view heading, const ModelEntry& model);

// For a heading that `find_column` does not know. Passing over one that was meant as a setting would give wrong results
// in silence, so that throws `InputError`.
void check_other_column(std::string_view heading, const ModelEntry& model);

// Throws `InputError` when the columns do not fit the recipe, or one another. `given` is the part of the recipe that
// the user has just typed, which no column may make idle.
void check_columns(const std::vector<StartColumn>& columns, const Recipe& recipe, const Recipe& given);

[[noreturn]] void refuse_no_columns(const ModelEntry& model);

}  // namespace pendula
