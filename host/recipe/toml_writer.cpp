#include "host/recipe/toml.hpp"

#include <ranges>
#include <sstream>

#include "host/base/checksum.hpp"
#include "host/base/text.hpp"
#include "host/base/toml_library.hpp"
#include "host/recipe/axes.hpp"
#include "host/recipe/identity.hpp"
#include "host/system/system.hpp"

namespace pendula {
namespace {

// toml++ would sort a table's keys, and head a nested one with [resolved], under which a setting that a user appends
// would be lost. So it writes one key at a time.
class RecipeWriter {
  public:
    template <class Value>
    void add(std::string_view key, Value value) {
        const std::size_t name = key.rfind('.') + 1;
        const toml::table entry{{replaced(std::string(key.substr(name)), "-", "_"), std::move(value)}};
        text << key.substr(0, name)
             << toml::toml_formatter(entry, toml::format_flags::allow_unicode_strings |
                                                toml::format_flags::allow_multi_line_strings |
                                                toml::format_flags::indent_array_elements)
             << '\n';
    }

    // As a number if one can hold it exactly. A unit, a pair or more digits need a string.
    void add_setting(std::string_view key, const std::string& value) {
        const std::optional<TypedNumber> number = TypedNumber::parse(value);
        if (!number || number->digits != value || value.size() > 17) return add(key, value);
        if (value.find_first_of(".e") == std::string::npos) return add(key, std::stoll(value));
        const bool is_exact = Precise(fmt::format("{}", number->value())).text() == number->precise().text();
        is_exact ? add(key, number->value()) : add(key, value);
    }

    std::ostringstream text;
};

void add_prefix(RecipeWriter& writer, const StoredNumerics& numerics) {
    const SharedPrefix& prefix = *numerics.prefix;
    toml::array portions, surfaces;
    for (const auto& [first, count, whole] : numerics.portions) portions.push_back(toml::array{first, count, whole});
    for (const Surface& surface : prefix.surfaces) {
        toml::array terms;
        for (const double term : surface | std::views::join) terms.push_back(term);
        surfaces.push_back(std::move(terms));
    }
    writer.add("resolved.prefix.seconds", prefix.steps * numerics.dt);
    writer.add("resolved.prefix.steps", prefix.steps);
    writer.add("resolved.prefix.numbers", prefix.numbers);
    writer.add("resolved.prefix.grazes", prefix.events);
    writer.add("resolved.prefix.halvings", prefix.halvings);
    writer.add("resolved.prefix.portions", std::move(portions));
    writer.add("resolved.prefix.surfaces", std::move(surfaces));
}

void add_resolved(RecipeWriter& writer, const Recipe& recipe) {
    const Resolved resolved = resolved_of(recipe);
    const std::optional<StoredNumerics> numerics = resolved.has_whole_plan() ? resolved.numerics : std::nullopt;
    if (!numerics && !resolved.range) return;

    writer.text << "\n# What \"auto\" came to. It is ignored once a change above makes this another map.\n";
    const auto [x, y] = axes_of(recipe);
    writer.add("resolved.center", x.center.text() + "," + y.center.text());
    writer.add("resolved.span", x.span.text(17) + "," + y.span.text(17));
    if (numerics) {
        writer.add("resolved.dt", numerics->dt);
        writer.add("resolved.precision", precision_name(numerics->precision));
        if (numerics->pause_every != Schedule().pause_every) writer.add("resolved.pause_every", numerics->pause_every);
        if (numerics->restores_energy) writer.add("resolved.restores_energy", true);
        if (numerics->can_escape) writer.add("resolved.can_escape", true);
    }
    if (numerics && numerics->stretch.most > 1) {
        writer.add("resolved.stretch.most", numerics->stretch.most);
        writer.add("resolved.stretch.full_energy", numerics->stretch.full_energy);
    }
    if (numerics && resolved.pilot) {
        writer.add("resolved.pilot.starts", resolved.pilot->starts);
        writer.add("resolved.pilot.steady", resolved.pilot->steady);
        writer.add("resolved.pilot.right", resolved.pilot->right);
        writer.add("resolved.pilot.horizon", resolved.pilot->horizon);
    }
    if (resolved.range) writer.add("resolved.range", fmt::format("{},{}", resolved.range->low, resolved.range->high));
    if (resolved.range && recipe.has(parameter("channel"))) writer.add("resolved.channel", resolved.channel);
    if (resolved.tau) writer.add("resolved.tau", *resolved.tau);
    writer.add("resolved.settings", checksum_of(resolved.map));
    if (numerics && numerics->prefix) add_prefix(writer, *numerics);
}

}  // namespace

std::string checksum_of(const std::map<std::string_view, std::string>& settings) {
    std::string text;
    for (const auto& [name, value] : settings) text += fmt::format("{}={}\n", name, value);
    return fmt::format("{:08x}", crc_of(text));
}

std::string to_toml(const Recipe& recipe) {
    const auto& [command, options] = recipe.made_by;
    RecipeWriter writer;
    writer.text << "# A Pendula recipe. Render it with: pendula " << (command.empty() ? "map" : command)
                << " --from FILE\n";
    writer.add("format", recipe_format);
    if (!command.empty()) writer.add("command", command);
    for (const auto& [name, value] : options) writer.add_setting("options." + name, value);
    for (const Parameter& each : recipe.schema()) {
        if (!recipe.uses(each) || (each.group == Group::scene && !recipe.is_set(each.name))) continue;
        const bool is_own = recipe.model().is_typed() && each.is_quantity();
        writer.add_setting(fmt::format("{}{}", is_own ? own_prefix : "", each.plain_name()), recipe.text(each.name));
    }
    if (const System* system = recipe.model().system) writer.add("system", system->source.text);
    if (recipe.resolved) add_resolved(writer, recipe);
    return writer.text.str();
}

}  // namespace pendula
