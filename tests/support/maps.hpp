// Shorthands for the tests: recipes from one line of text, and their values.
#pragma once

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/spelling.hpp"
#include "host/motion/trace.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"
#include "host/tune/planner.hpp"

namespace pendula::testing {

using ::testing::HasSubstr;

// Where a model with two arms has its variables.
enum TwoArms : std::uint8_t { theta1, theta2, omega1, omega2, phi1, phi2, phidot1, phidot2 };

// From words such as "size=16 t-max=5".
inline Recipe recipe_of(std::string_view settings, Recipe recipe = {}) {
    for (const std::string& word : split(settings, ' ')) {
        if (!word.empty()) recipe.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
    }
    return recipe;
}

inline Plan plan_of(std::string_view settings) {
    return make_plan(recipe_of(settings));
}

inline Field field_of(std::string_view settings, Engine& engine) {
    return render_field(plan_of(settings), engine);
}

inline Field field_of(std::string_view settings) {
    return field_of(settings, *open_cpu_engine());
}

// The measure's value for a single start.
inline double value_of_start(std::string_view settings) {
    return plan_trace(recipe_of(settings)).outcome()->values[0];
}

inline Pose pose_at(std::string_view settings, double time) {
    return plan_trace(recipe_of(settings)).trajectory()->at(time);
}

// π at the moment of a flip.
inline double widest_angle(const Pose& pose) {
    return std::max(std::fabs(pose.variables[theta1]), std::fabs(pose.variables[theta2]));
}

inline ::testing::AssertionResult same_bits(const Field& a, const Field& b) {
    if (a.size != b.size) return ::testing::AssertionFailure() << "the sizes differ";
    if (a == b) return ::testing::AssertionSuccess();
    std::size_t i = 0;
    while (i + 1 < a.count() && a.outcome(i) == b.outcome(i)) ++i;
    return ::testing::AssertionFailure() << fmt::format("from cell {} on, which holds {} and {}", i, a.value(i),
                                                        b.value(i));
}

// Of one channel.
inline std::vector<double> values_of(const Results& results, int channel = 0) {
    std::vector<double> values(results.count());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = results.value(i, channel);
    return values;
}

// The message of the `InputError` that the action throws.
template <class Action>
std::string refusal(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return cli::with_options_spelt(error.marked());
    }
    return "(accepted)";
}

// Settings for each kernel that exists: every model's code with every measure that suits it, damped and not.
inline std::vector<std::string> every_kind_of_map() {
    std::vector<std::string> kinds;
    for (const ModelEntry& model : models()) {
        if (&model != &*std::ranges::find(models(), model.index, &ModelEntry::index)) continue;  // a variant's code
        for (const MeasureEntry& measure : measures()) {
            if (!model.offers(measure)) continue;
            const std::string kind = fmt::format("model={} measure={}{} ", model.name, measure.name,
                                                 lists(measure.settings, "perturb") ? " perturb=10" : "");
            kinds.push_back(kind);
            if (measure.allows_damping) kinds.push_back(kind + "damping=0.3 ");
        }
    }
    return kinds;
}

// Draws the same numbers on every platform, which the standard's distributions do not.
class Dice {
  public:
    explicit Dice(std::uint64_t seed) : generator_(seed) {}

    int below(std::size_t count) { return static_cast<int>(generator_() % count); }
    double between(double low, double high) { return low + (high - low) * below(1000001) / 1e6; }

    template <class Items>
    const auto& among(const Items& items) {
        return items[below(items.size())];
    }

    // Settings for a double pendulum of any build.
    std::string pendulum() {
        const char* model = below(2) == 0 ? "point" : "compound";
        const double m2 = std::pow(10, between(-1, 1));
        const double l2 = std::pow(10, between(-0.5, 0.5));
        return fmt::format("model={} m2={:.3g} l2={:.3g} g={:.3g} ", model, m2, l2, between(3, 20));
    }

  private:
    std::mt19937_64 generator_;
};

// With up to three random edits.
inline std::string mutated(std::string bytes, Dice& dice) {
    const std::array<std::string, 12> pieces{"\"", "[", "]", "=", "\n", "1e999", "-", ".", ",", "é", "nan", "0"};
    for (int edits = 1 + dice.below(3); edits > 0; --edits) {
        const std::string piece =
            dice.below(4) == 0 ? std::string(1, static_cast<char>(dice.below(256))) : dice.among(pieces);
        const int at = dice.below(bytes.size());
        bytes.replace(at, dice.below(4), piece);
    }
    return bytes;
}

}  // namespace pendula::testing
