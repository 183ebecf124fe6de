// What the user asked for: a value for each parameter, kept as text so that no digit is lost.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/geometry.hpp"
#include "host/base/number.hpp"
#include "host/recipe/parameters.hpp"
#include "host/recipe/resolved.hpp"
#include "host/system/catalog.hpp"

namespace pendula {

// The command that made a figure, and those of its options that are no settings of a recipe.
struct Invocation {
    std::string command;                         // empty for a map
    std::map<std::string, std::string> options;  // by their names, without the dashes
    bool operator==(const Invocation&) const = default;
};

class Recipe {
  public:
    Recipe() = default;
    Recipe(std::initializer_list<std::pair<std::string_view, std::string_view>> settings);

    // Throws `InputError` for a name or a value that is wrong in itself.
    void set(std::string_view name, std::string_view text);
    void unset(std::string_view name);

    // A start value or a parameter, by its plain name.
    void set_quantity(std::string_view name, std::string_view text);

    // Settings that mean nothing to a model with another schema are dropped.
    void set_model(const ModelEntry& model);

    // An empty recipe that takes the same names as this one.
    Recipe blank() const;

    const std::vector<Parameter>& schema() const { return schema_of(model()); }

    // From its schema, or else one of a built-in model. The first gives null where the second throws `InputError`.
    const Parameter* find_parameter(std::string_view name) const;
    const Parameter& parameter(std::string_view name) const;

    // This recipe with `changes` on top. Inherited settings that the changes make meaningless are dropped, and a size
    // of N keeps the shape.
    Recipe overridden_by(const Recipe& changes) const;

    bool is_set(std::string_view name) const;
    bool is_default(std::string_view name) const { return text(name) == default_text(parameter(name)); }
    bool is_auto(std::string_view name) const { return text(name) == "auto"; }
    std::string text(std::string_view name) const;  // the default unless set
    std::vector<TypedNumber> numbers(std::string_view name) const;
    double number(std::string_view name) const { return numbers(name).front().value(); }
    Size size() const;
    const ModelEntry& model() const;
    const MeasureEntry& measure() const;

    // Whether both com2 and inertia2 are. The length l2 is then only drawn.
    bool is_outer_arm_given() const;

    // Its model's own, for a quantity that that has.
    const Parameter& row(std::string_view name) const;

    bool is_axis(const Parameter& parameter) const;
    // Whether the model or the measure has this parameter; true for those that belong to neither.
    bool has(const Parameter& parameter) const { return applies(parameter, model(), measure()); }
    // False for a choice that names a start value which the model lacks.
    bool offers(const Parameter& parameter, std::string_view choice) const;
    // Whether a map uses its value.
    bool uses(const Parameter& parameter) const { return has(parameter) && !is_axis(parameter); }

    // Without the settings that fail the test.
    Recipe only(bool (*is_kept)(const Parameter&)) const;

    // With the selected point as the values of the axes, unless those are set: a recipe for that one pendulum.
    Recipe with_selected_start() const;

    // The reverse: values given to the axes become the selected point, which is otherwise `fallback`.
    Recipe with_start_selected(std::string_view fallback = "0,0") const;

    // With any `orbit` as the values of the start.
    Recipe with_orbit_as_start() const;

    // For a figure's recipe, the map of its pendulum: without the command, and without that one's run time.
    Recipe as_map() const;

    bool operator==(const Recipe&) const = default;

    std::optional<Resolved> resolved;  // read it through `resolved_of`, since the settings may have changed
    Invocation made_by;

  private:
    Recipe without_what_is_outdated_by(const Recipe& changes) const;
    std::string default_text(const Parameter& parameter) const;

    const ModelEntry* typed_ = nullptr;                 // its model, if that is a typed system
    std::map<std::string_view, std::string> settings_;  // keyed by the names in the table
};

std::string_view precision_name(Precision precision);
Precision precision_named(std::string_view name);

}  // namespace pendula
