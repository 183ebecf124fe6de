// Formulas and systems from text, and at random.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "host/system/system.hpp"
#include "host/system/typed_models.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {

// The formula is the rate of x, in a system of x and y.
inline Tape tape_of(std::string_view formula) {
    return System("formula", fmt::format("variables = ['x', 'y']\n[equations]\nx = \"{}\"\ny = 0", formula))
        .formulas.slopes;
}

// With settings as `recipe_of` takes them.
inline Recipe typed_recipe(std::string_view system, std::string_view settings) {
    Recipe recipe;
    recipe.set_model(typed_model("test.toml", system));
    return recipe_of(settings, recipe);
}

// Of x and y, with every function. It may have no value.
// NOLINTNEXTLINE(misc-no-recursion): as deep as asked
inline std::string random_formula(Dice& dice, int depth) {
    if (depth == 0)
        return dice.below(4) == 0 ? fmt::format("(x*{:.3g})", dice.between(-3, 3)) : dice.below(2) == 0 ? "x" : "y";
    static constexpr std::array forms{"({0} + {1})",   "({0} - {1})",     "({0} - {1}*x)",
                                      "({0}*{1} - y)", "({0}*{1})",       "({0}/(0.1 + {1}))",
                                      "(-{0})",        "sin({0})",        "cos({0} + {1})",
                                      "tan({0})",      "asin({0}/9)",     "acos({0}/9)",
                                      "atan({0})",     "atan2({0}, {1})", "exp({0})",
                                      "log(9 + {0})",  "sqrt(9 + {0})",   "tanh({0})",
                                      "sinh({0})",     "cosh({0})",       "abs({0})",
                                      "sign({0})",     "min({0}, {1})",   "max({0}, {1})",
                                      "({0})^3",       "(9 + {0})^-1.5",  "(1.1 + sin({0}))^{1}"};
    const std::string first = random_formula(dice, depth - 1), second = random_formula(dice, depth - 1);
    return fmt::format(fmt::runtime(dice.among(forms)), first, second);
}

}  // namespace pendula::testing
