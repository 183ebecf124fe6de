#include "host/recipe/identity.hpp"

#include <cmath>
#include <utility>

#include "host/base/checksum.hpp"
#include "host/base/error.hpp"
#include "host/recipe/axes.hpp"
#include "host/system/system.hpp"

namespace pendula {
namespace {

constexpr int identifying_digits = 40;  // more than the 32 that deep zoom computes with

std::string value_text(const Precise& value, bool wraps) {
    const std::string text = (wraps ? value.wrapped() : value).text(identifying_digits);
    return wraps && text == "-180" ? "180" : text;
}

std::string value_text(const Recipe& recipe, const AxisSettings& axes, const Parameter& setting) {
    const auto& [x, y] = axes;
    if (setting.name == "center") return value_text(x.center, x.wraps()) + "," + value_text(y.center, y.wraps());
    if (setting.name == "span") return value_text(x.span, false) + "," + value_text(y.span, false);
    if (const System* system = recipe.model().system; system != nullptr && setting.name == "model")
        return fmt::format("a system with the checksum {:08x}", crc_of(system->source.text));
    if (setting.name == "size") return fmt::format("{}x{}", x.pixels, y.pixels);
    if (setting.kind == Kind::choice || setting.kind == Kind::axes || recipe.is_auto(setting.name))
        return recipe.text(setting.name);
    if (setting.kind == Kind::time) return fmt::format("{}", seconds(recipe, setting.name) + 0.0);
    return value_text(recipe.numbers(setting.name)[0].precise(), setting.wraps());
}

}  // namespace

MapIdentity identity_of(const Recipe& recipe) {
    AxisSettings axes = axes_of(recipe);
    for (AxisSetting& axis : axes)
        axis.span = sampled_span(axis, recipe.size(), static_cast<int>(recipe.number("samples")));
    MapIdentity identity;
    for (const Parameter& each : recipe.schema()) {
        const bool is_only_drawn = each.name == "l2" && recipe.is_outer_arm_given();
        if (each.shapes_values() && recipe.uses(each) && !is_only_drawn)
            identity[each.name] = value_text(recipe, axes, each);
    }
    return identity;
}

std::optional<std::string_view> difference(const MapIdentity& a, const MapIdentity& b,
                                           bool (*is_compared)(const Parameter&)) {
    // What only one of them has follows from another difference, such as of the model, which is the one to name.
    for (const Parameter& each : parameters()) {
        if (!is_compared(each)) continue;
        if (a.contains(each.name) && b.contains(each.name) && a.at(each.name) != b.at(each.name)) return each.name;
    }
    for (const auto& [name, value] : a) {  // a typed system's own
        const Parameter quantity{.name = name, .group = Group::pendulum};
        if (find_named(parameters(), name) == nullptr && is_compared(quantity) && b.contains(name) &&
            b.at(name) != value)
            return name;
    }
    return std::nullopt;
}

Resolved resolved_of(const Recipe& recipe) {
    MapIdentity identity = identity_of(recipe);
    const std::string channel = recipe.text("channel");
    if (recipe.resolved && recipe.resolved->map == identity) {
        Resolved resolved = *recipe.resolved;
        if (std::exchange(resolved.channel, channel) != channel) resolved.range.reset();
        return resolved;
    }

    // A poster has the bands of its preview.
    const auto is_not_size = [](const Parameter& each) { return each.name != "size"; };
    const bool is_resized = recipe.resolved && !difference(recipe.resolved->map, identity, is_not_size);
    return {.map = std::move(identity), .channel = channel, .tau = is_resized ? recipe.resolved->tau : std::nullopt};
}

Recipe with_auto_range(Recipe recipe, ValueRange range) {
    recipe.resolved.emplace(resolved_of(recipe)).range = range;
    return recipe;
}

double tau_of(const Recipe& recipe) {
    if (recipe.model().is_typed()) return infinity;
    const auto value = [&](std::string_view name) {
        const Parameter& setting = recipe.row(name);
        if (recipe.is_set(name) || !recipe.is_axis(setting)) return recipe.numbers(name)[0].precise().to_double();
        const bool is_log = recipe.text("axes").contains(fmt::format("{}:log", name));
        return is_log ? setting.axis.log_center : setting.axis.center;
    };
    return std::sqrt(value("l1") / value("g"));
}

double seconds(const Recipe& recipe, std::string_view name) {
    const TypedNumber time = recipe.numbers(name)[0];
    if (time.unit != "tau") return time.value();
    const double tau = tau_of(recipe);
    if (recipe.model().is_typed())
        throw InputError("@{} {} counts in √(l1/g), which a typed system lacks", name, time.text());
    if (std::isinf(tau))
        throw InputError("@{} {} counts in √(l1/g), so it needs a positive @g, got 0", name, time.text());
    return time.value() * tau;
}

}  // namespace pendula
