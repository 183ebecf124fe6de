#include "host/recipe/toml.hpp"

#include <fmt/ranges.h>
#include <libdeflate.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/identity.hpp"

namespace pendula {
namespace {

// Plain numbers go bare; a unit, a pair or more digits than TOML's integers hold needs quotes.
std::string toml_value(const std::string& text) {
    const std::optional<TypedNumber> number = TypedNumber::parse(text);
    if (number && number->digits == text && text.size() <= 17) return text;
    const toml::value<std::string> quoted(in_ascii(text));
    std::ostringstream stream;
    stream << toml::toml_formatter(quoted, toml::format_flags::none);
    return stream.str();
}

std::string prefix_lines(const StoredNumerics& numerics) {
    const SharedPrefix& prefix = *numerics.prefix;
    const auto& [across, down] = numerics.portions;
    std::string text = fmt::format(
        "\n[resolved.prefix]\nseconds = {}\nsteps = {}\nnumbers = {}\ngrazes = {}\nhalvings = {}\n"
        "portions = [[{}, {}, {}], [{}, {}, {}]]\nsurfaces = [\n",
        prefix.steps * numerics.dt, prefix.steps, prefix.numbers, prefix.events, prefix.halvings, across.first,
        across.count, across.whole, down.first, down.count, down.whole);
    for (const Surface& surface : prefix.surfaces) {
        std::vector<std::string> terms;
        for (const auto& row : surface) {
            for (const double term : row)
                terms.push_back(term == 0 ? fmt::format("{:.1f}", term) : fmt::format("{:.16e}", term));
        }
        text += fmt::format("  [{}],\n", fmt::join(terms, ", "));
    }
    return text + "]\n";
}

std::string resolved_lines(const Resolved& resolved) {
    const std::optional<StoredNumerics>& numerics = resolved.numerics;
    const bool has_numerics = numerics && resolved.has_whole_plan();
    if (!has_numerics && !resolved.range) return "";

    std::string text = "\n# What \"auto\" came to. It is ignored once a change above makes this another map.\n";
    if (has_numerics) {
        text += fmt::format("resolved.dt = {}\nresolved.precision = \"{}\"\n",
                            toml_value(fmt::format("{}", numerics->dt)), precision_name(numerics->precision));
        if (numerics->pause_every != Schedule().pause_every)
            text += fmt::format("resolved.pause_every = {}\n", numerics->pause_every);
    }
    if (resolved.range) text += fmt::format("resolved.range = \"{},{}\"\n", resolved.range->low, resolved.range->high);
    if (resolved.range && resolved.channel != parameter("channel").default_text)
        text += fmt::format("resolved.channel = \"{}\"\n", resolved.channel);
    if (resolved.tau) text += fmt::format("resolved.tau = {}\n", *resolved.tau);
    text += fmt::format("resolved.settings = \"{}\"\n", checksum_of(resolved.map));
    return has_numerics && numerics->prefix ? text + prefix_lines(*numerics) : text;
}

}  // namespace

std::string checksum_of(const std::map<std::string_view, std::string>& settings) {
    std::string text;
    for (const auto& [name, value] : settings) text += fmt::format("{}={}\n", name, value);
    return fmt::format("{:08x}", libdeflate_crc32(0, text.data(), text.size()));
}

std::string to_toml(const Recipe& recipe) {
    const auto& [command, options] = recipe.made_by;
    std::string text = fmt::format("# A Pendula recipe. Render it with: pendula {} --from FILE\nformat = {}\n",
                                   command.empty() ? "map" : command, recipe_format);
    if (!command.empty()) text += fmt::format("command = {}\n", toml_value(command));
    for (const auto& [name, value] : options) text += fmt::format("options.{} = {}\n", name, toml_value(value));
    for (const Parameter& each : parameters()) {
        if (!recipe.uses(each) || (each.group == Group::scene && !recipe.is_set(each.name))) continue;
        std::string key(each.name);
        std::ranges::replace(key, '-', '_');
        text += fmt::format("{} = {}\n", key, toml_value(recipe.text(each.name)));
    }
    return recipe.resolved ? text + resolved_lines(resolved_of(recipe)) : text;
}

}  // namespace pendula
