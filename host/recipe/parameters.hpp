// The schema: one row for each setting. It drives the options, the recipe file, validation and the viewer's controls.
// A recipe's own schema is the common rows, plus its model's and its measure's.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/system/catalog.hpp"

namespace pendula {

enum class Group : std::uint8_t { pendulum, start, measure, window, numerics, picture, scene };

inline constexpr std::array all_groups{Group::pendulum, Group::start,   Group::measure, Group::window,
                                       Group::numerics, Group::picture, Group::scene};
std::string_view group_title(Group group);

enum class Kind : std::uint8_t {
    number,
    whole,
    angle,   // degrees, or with "rad" or "pi"
    time,    // seconds, or with "tau", which is √(l1/g)
    choice,  // one of `choices`
    size,    // N or WxH
    axes,    // two parameters' names, each perhaps with ":log"
    pair,    // two numbers or angles
    orbit,   // an angle and two numbers
    widths,  // one or two positive numbers or angles
};

// How a setup holds an angle.
enum class AngleForm : std::uint8_t {
    direction,  // as a cosine and a sine
    reduced,    // in radians, less any whole turns
    whole,      // in radians
};

// Goes before the name of a typed system's quantity where that is also the name of a setting.
inline constexpr std::string_view own_prefix = "set.";

struct Parameter {
    std::string_view name;    // as an option, without its dashes
    std::string_view symbol;  // for labels, in UTF-8
    std::string_view unit;
    Group group;
    Kind kind;
    std::string_view default_text;  // empty when the model or the measure decides
    double least = 0, most = 0;
    std::string_view help;

    std::vector<std::string> choices;
    AxisDefault axis{};     // of a quantity
    int slot = slot::none;  // of a quantity, in the row of one model
    AngleForm angle_form = AngleForm::direction;
    std::vector<std::string> axis_spellings;  // of `Kind::axes`: every way to name one, such as "m2" and "m2:log"

    // As its system's file has it.
    std::string_view plain_name() const { return name.substr(name.starts_with(own_prefix) ? own_prefix.size() : 0); }
    bool is_direction() const { return kind == Kind::angle && angle_form == AngleForm::direction; }
    bool wraps() const { return kind == Kind::angle && angle_form != AngleForm::whole; }

    // The text in its standard spelling. Throws `InputError` unless it is a value of this parameter.
    std::string checked(std::string_view text) const;

    // Such as "from 0 to 1e30".
    std::string allowed_range() const;

    bool is_switch() const { return choices.size() == 2 && choices[0] == "off"; }  // a flag, as an option
    bool shapes_values() const { return group != Group::picture && group != Group::scene && name != "shortcuts"; }

    // A start value or a parameter of a model, and so a possible axis.
    bool is_quantity() const { return axis.span > 0; }

    // Whether its choices are start values, of which each model has only some.
    bool names_a_variable() const { return std::ranges::contains(choices, "theta1"); }
};

// The rows of all built-in models and all measures together, one for each name, as options are.
const std::vector<Parameter>& parameters();

// Those, for a built-in model. A typed system has its own quantities in place of theirs, and its own choices.
const std::vector<Parameter>& schema_of(const ModelEntry& model);

// A model's own rows for its quantities, with their slots: the start values, in order, and then the parameters.
const std::vector<Parameter>& quantities_of(const ModelEntry& model);

// By its plain name, in its own letter case. Null when the model lacks it.
const Parameter* find_quantity(const ModelEntry& model, std::string_view name);

// Whether a row belongs to the schema of this model and this measure.
bool applies(const Parameter& row, const ModelEntry& model, const MeasureEntry& measure);

// A typed name in lower case, without spaces around it, and with "-" for "_".
std::string standard_name(std::string_view typed);

// By its `standard_name`. Null when there is none.
const Parameter* find_parameter(std::string_view name);

// The same, but throws `InputError`, suggesting the nearest name.
const Parameter& parameter(std::string_view name);

}  // namespace pendula
