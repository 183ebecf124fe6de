#include "host/recipe/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/base/text.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {

namespace {

// The two quantities on the axes, without any ":log".
std::vector<std::string> axis_names(const Recipe& recipe) {
    std::vector<std::string> names = split(recipe.text("axes"), ',');
    for (std::string& name : names) {
        name = split(name, ':')[0];
        if (recipe.model().is_typed()) name = find_quantity(recipe.model(), name)->name;
    }
    return names;
}

}  // namespace

Recipe::Recipe(std::initializer_list<std::pair<std::string_view, std::string_view>> settings) {
    for (const auto& [name, value] : settings) set(name, value);
}

void Recipe::set(std::string_view name, std::string_view text) {
    const Parameter& target = parameter(name);
    const std::string value = target.checked(text);
    if (target.name == "model") return set_model(value == model().name ? model() : *find_model(value));
    if (typed_ != nullptr && target.is_quantity() && !has(target)) return set_quantity(name, text);
    settings_[target.name] = value;
}

void Recipe::set_quantity(std::string_view name, std::string_view text) {
    const Parameter* target = typed_ != nullptr ? find_quantity(*typed_, name) : pendula::find_parameter(name);
    if (target == nullptr || !target->is_quantity()) {
        const std::vector<std::string> names(std::from_range,
                                             quantities_of(model()) | std::views::transform([](const Parameter& each) {
                                                 return std::string(each.plain_name());
                                             }));
        const std::string hint = suggestion(name, names);
        throw InputError("{} is no start value or parameter of the {} model{}", in_quotes(name), model().name,
                         hint.empty() ? "; it has " + join(names, ", ") : hint);
    }
    settings_[target->name] = target->checked(text);
}

void Recipe::set_model(const ModelEntry& model) {
    if (const ModelEntry* typed = model.is_typed() ? &model : nullptr; typed != typed_) {
        const Recipe old = *this;
        const bool is_edited =
            typed != nullptr && typed_ != nullptr && names_of(typed->variables) == names_of(typed_->variables);
        typed_ = typed;
        settings_.clear();
        for (const auto& [name, value] : old.settings_) {
            const bool fits_any_model = lists("size samples figure dpi", name);
            const bool outlives_the_edit = is_edited && name != "model" && (name == "measure" || !old.is_default(name));
            if (!fits_any_model && !outlives_the_edit) continue;
            try {
                set(name, value);
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the edit has removed what it names
            }
        }
    }
    settings_["model"] = model.name;
}

Recipe Recipe::blank() const {
    Recipe result;
    result.typed_ = typed_;
    return result;
}

const Parameter* Recipe::find_parameter(std::string_view name) const {
    if (typed_ == nullptr) return pendula::find_parameter(name);
    const Parameter* exact = find_named(schema(), name);
    const Parameter* common = exact == nullptr ? pendula::find_parameter(name) : nullptr;
    return common == nullptr ? exact : common->is_quantity() ? common : find_named(schema(), common->name);
}

const Parameter& Recipe::parameter(std::string_view name) const {
    if (const Parameter* found = find_parameter(name)) return *found;
    throw InputError("there is no setting {}{}", in_quotes(name), suggestion(name, names_of(schema())));
}

void Recipe::unset(std::string_view name) {
    settings_.erase(parameter(name).name);
}

Recipe Recipe::without_what_is_outdated_by(const Recipe& changes) const {
    Recipe result = *this;
    const auto changes_the = [&](std::string_view name) {
        return changes.is_set(name) && changes.text(name) != text(name);
    };
    const auto follow_the_new_default = [&](std::string_view name) {
        if (text(name) == default_text(parameter(name))) result.unset(name);
    };
    const bool loses_its_channel =
        typed_ == nullptr && changes.is_set("model") && !changes.offers(parameter("channel"), text("channel"));
    if (changes_the("channel") || loses_its_channel) {
        result.unset("range");
        follow_the_new_default("palette");
    }
    if (changes_the("measure")) {
        result.unset("range");
        if (text("palette") == "decades" && changes.measure().kind != ValueKind::event_time) result.unset("palette");
        follow_the_new_default("t-max");
        follow_the_new_default("palette");
    }
    if (typed_ != nullptr) {
        if (changes_the("axes"))
            for (const char* name : {"center", "span", "select"}) result.unset(name);
        return result;
    }
    if (changes_the("com2") || changes_the("inertia2")) follow_the_new_default("l2");
    if (changes_the("model")) {
        result.unset("orbit");
        follow_the_new_default("axes");
        const auto is_kept = [&](const Parameter& each) { return !is_axis(each) || changes.has(each); };
        if (!std::ranges::all_of(parameters(), is_kept)) result.unset("axes");
    }
    if (changes.is_set("model")) {
        follow_the_new_default("tangent");
        for (const Parameter& each : parameters()) {
            if (!changes.offers(each, text(each.name))) result.unset(each.name);
        }
        if (changes.model().arms == 1) result.unset("flip");
    }

    const bool has_new_axes = changes.is_set("axes") || (changes_the("model") && !result.is_set("axes"));
    if (has_new_axes && changes.text("axes") != text("axes")) {
        for (const char* name : {"center", "span", "select"}) result.unset(name);
    }
    return result;
}

// NOLINTNEXTLINE(misc-no-recursion): once
Recipe Recipe::overridden_by(const Recipe& changes) const {
    if (changes.is_set("model") && changes.typed_ != typed_) {
        Recipe switched = *this;
        switched.set_model(changes.model());
        return switched.overridden_by(changes);
    }
    Recipe result = without_what_is_outdated_by(changes);
    for (const auto& [name, value] : changes.settings_) {
        const Size shape = size();
        if (name == "size" && !value.contains('x') && shape.width != shape.height) {
            const double height = std::max(1.0, std::round(std::stod(value) * shape.height / shape.width));
            result.set(name, fmt::format("{}x{:.0f}", value, height));
        } else {
            result.set(name, value);
        }
    }

    for (const Parameter& inherited : schema()) {
        if (changes.settings_.contains(inherited.name)) continue;
        if (!result.has(inherited) || (result.is_axis(inherited) && !is_axis(inherited))) result.unset(inherited.name);
    }
    return result;
}

bool Recipe::is_set(std::string_view name) const {
    return settings_.contains(parameter(name).name);
}

std::string Recipe::text(std::string_view name) const {
    const Parameter& wanted = parameter(name);
    const auto found = settings_.find(wanted.name);
    return found == settings_.end() ? default_text(wanted) : found->second;
}

std::string Recipe::default_text(const Parameter& parameter) const {
    if (typed_ != nullptr && !parameter.default_text.empty()) return std::string(parameter.default_text);
    if (parameter.name == "t-max") return std::string(measure().default_t_max);
    if (parameter.name == "axes") return std::string(model().default_axes);
    if (parameter.name == "tangent") return std::string(model().default_tangent);
    if (parameter.name == "l2" && is_outer_arm_given() && is_set("com2") && !is_auto("com2"))
        return fmt::format("{}", std::min(2 * number("com2"), parameter.most));  // as for a uniform rod
    if (parameter.name == "palette") {
        const auto is_cyclic = [&](const std::string& name) {
            const Variable* shown = find_named(model().variables, name);
            return shown != nullptr ? shown->is_cyclic : row(name).kind == Kind::angle;
        };
        const bool shows_a_rate = measure().kind == ValueKind::state && !is_cyclic(text("channel"));
        return std::string(shows_a_rate ? "tide" : measure().default_palette);
    }
    return std::string(row(parameter.name).default_text);
}

std::vector<TypedNumber> Recipe::numbers(std::string_view name) const {
    std::vector<TypedNumber> numbers;
    for (const std::string& piece : split(text(name), ',')) {
        const std::optional<TypedNumber> number = TypedNumber::parse(piece);
        if (!number) throw std::logic_error(fmt::format("{} is {}, not a number", name, piece));
        numbers.push_back(*number);
    }
    return numbers;
}

Size Recipe::size() const {
    const std::vector<std::string> sides = split(text("size"), 'x');
    return {std::stoi(sides.front()), std::stoi(sides.back())};
}

const ModelEntry& Recipe::model() const {
    return typed_ != nullptr ? *typed_ : *find_named(models(), text("model"));
}

const MeasureEntry& Recipe::measure() const {
    return *find_named(measures(), text("measure"));
}

bool Recipe::is_outer_arm_given() const {
    return typed_ == nullptr && std::ranges::all_of(std::array{"com2", "inertia2"}, [&](const char* name) {
               return !is_auto(name) || is_axis(parameter(name));
           });
}

bool Recipe::is_axis(const Parameter& parameter) const {
    return std::ranges::contains(axis_names(*this), parameter.name);
}

bool Recipe::offers(const Parameter& parameter, std::string_view choice) const {
    const Parameter* named = typed_ == nullptr && parameter.names_a_variable() ? find_parameter(choice) : nullptr;
    return named == nullptr || has(*named);
}

const Parameter& Recipe::row(std::string_view name) const {
    const Parameter& common = parameter(name);
    const Parameter* own = common.is_quantity() ? find_named(quantities_of(model()), common.name) : nullptr;
    return own != nullptr ? *own : common;
}

Recipe Recipe::only(bool (*is_kept)(const Parameter&)) const {
    Recipe result = *this;
    for (const Parameter& each : schema()) {
        if (!is_kept(each)) result.unset(each.name);
    }
    return result;
}

Recipe Recipe::with_selected_start() const {
    Recipe result = *this;
    const std::vector<std::string> axes = axis_names(*this);
    for (std::size_t i = 0; i < axes.size() && !is_auto("select"); ++i) {
        if (!is_set(axes[i])) result.set(axes[i], split(text("select"), ',')[i]);
    }
    return result;
}

Recipe Recipe::with_start_selected(std::string_view fallback) const {
    Recipe result = *this;
    std::vector<std::string> point = split(is_auto("select") ? std::string(fallback) : text("select"), ',');
    const std::vector<std::string> axes = axis_names(*this);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (is_set(axes[i]) && !is_auto(axes[i])) point[i] = text(axes[i]);
        result.unset(axes[i]);
    }
    result.set("select", join(point, ","));
    return result;
}

Recipe Recipe::with_orbit_as_start() const {
    if (is_auto("orbit") || typed_ != nullptr) return *this;
    Recipe result = only([](const Parameter& each) { return each.group != Group::start && each.name != "orbit"; });
    const std::vector<std::string> values = split(text("orbit"), ',');
    for (const auto& [name, value] :
         {std::pair{"theta1", std::string("0")}, {"theta2", values[0]}, {"omega1", values[1]}, {"omega2", values[2]}})
        result.set(name, value);
    return result;
}

Recipe Recipe::as_map() const {
    Recipe result = *this;
    if (!made_by.command.empty() && !resolved) result.unset("t-max");
    result.made_by = {};
    return result;
}

Precision precision_named(std::string_view name) {
    return name == "f32" ? Precision::f32 : Precision::f64;
}

std::string_view precision_name(Precision precision) {
    return precision == Precision::f32 ? "f32" : "f64";
}

}  // namespace pendula
