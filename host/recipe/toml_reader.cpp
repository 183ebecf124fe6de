// Reads a recipe's TOML text, of today's format or of an earlier one.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/base/toml_library.hpp"
#include "host/base/toml_text.hpp"
#include "host/recipe/axes.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/toml.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {
namespace {

// Format 1 started every tangent along θ1, and took tau at the window's centre. Returns that tau if it is not today's.
std::optional<double> migrate_from_format_1(Recipe& recipe) {
    if (recipe.has(parameter("tangent")) && !recipe.is_set("tangent")) recipe.set("tangent", "theta1");
    if (!recipe.is_axis(parameter("l1")) && !recipe.is_axis(parameter("g"))) return std::nullopt;

    Recipe center = recipe;
    for (const AxisSetting& axis : axes_of(recipe)) center.set(axis.parameter->name, axis.center.text());
    if (tau_of(center) == tau_of(recipe)) return std::nullopt;
    for (const Parameter& each : parameters()) {
        if (each.kind == Kind::time && recipe.is_set(each.name) && !recipe.is_auto(each.name))
            recipe.set(each.name, fmt::format("{}", seconds(center, each.name)));
    }
    return tau_of(center);
}

// The name of a command or of an option.
std::string checked_word(std::string_view text) {
    std::string word = standard_name(text);
    if (word.empty() || word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos)
        throw InputError("{} is not the name of a command or of an option", in_quotes(text));
    return word;
}

[[noreturn]] void refuse_resolved() {
    throw InputError("resolved has been altered or damaged; removing it is safe");
}

double stored_number(const toml::node* node, double least, double most) {
    const std::optional<double> number = node != nullptr ? node->value<double>() : std::nullopt;
    if (!number || std::isnan(*number) || *number < least || *number > most) refuse_resolved();
    return *number;
}

void read_prefix(toml::node_view<const toml::node> table, StoredNumerics& numerics) {
    SharedPrefix prefix{.steps = static_cast<std::uint32_t>(stored_number(table["steps"].node(), 1, 1e9)),
                        .numbers = static_cast<int>(stored_number(table["numbers"].node(), 1, 1e3)),
                        .events = static_cast<int>(stored_number(table["grazes"].node(), 0, 1e3)),
                        .halvings = static_cast<std::int64_t>(stored_number(table["halvings"].node(), -1e15, 1e15))};
    for (std::size_t side = 0; side < numerics.portions.size(); ++side) {
        const auto portion = table["portions"][side];
        numerics.portions.at(side) = {stored_number(portion[0].node(), 0, 1e100),
                                      stored_number(portion[1].node(), 1, 1e100),
                                      stored_number(portion[2].node(), 1, 1e100)};
    }
    prefix.surfaces.resize(prefix.view().surface_count());
    for (std::size_t index = 0; index < prefix.surfaces.size(); ++index) {
        std::size_t term = 0;
        for (auto& row : prefix.surfaces[index]) {
            for (double& each : row) each = stored_number(table["surfaces"][index][term++].node(), -1e300, 1e300);
        }
    }
    numerics.prefix = std::make_shared<const SharedPrefix>(std::move(prefix));
}

PilotReport read_report(toml::node_view<const toml::node> table) {
    return {static_cast<int>(stored_number(table["starts"].node(), 1, 1e9)),
            stored_number(table["steady"].node(), 0, 1), stored_number(table["right"].node(), 0, 1),
            stored_number(table["horizon"].node(), 0, 1e300)};
}

class RecipeReader {
  public:
    explicit RecipeReader(std::string_view text) : text_(as_toml_has_it(text)) {
        try {
            table_ = parse_toml(text_);
        } catch (const toml::parse_error& error) {
            throw InputError("line {} is not valid TOML: {}", error.source().begin.line, error.description());
        }
    }

    Recipe read() {
        if (table_.empty()) throw InputError("it holds no settings");
        std::map<std::string, const toml::node*> nodes;
        for (const auto& [key, node] : table_) {
            if (!nodes.emplace(lowercase(key.str()), &node).second)
                throw InputError("line {}: {} is given twice", node.source().begin.line, key.str());
        }
        const auto take = [&](const char* key) { return nodes.contains(key) ? nodes.extract(key).mapped() : nullptr; };
        const toml::node* resolved = take("resolved");
        on_line_of(take("format"), [&](const toml::node& node) { read_format(node); });
        on_line_of(take("command"),
                   [&](const toml::node& node) { recipe_.made_by.command = checked_word(text_of(node)); });
        on_line_of(take("options"), [&](const toml::node& node) { read_options(node); });
        const toml::node* system = take("system");
        on_line_of(system, [&](const toml::node& node) { read_system(node, take("model")); });
        on_line_of(take("model"), [&](const toml::node& node) { read_setting("model", node); });
        on_line_of(take("set"), [&](const toml::node& node) { read_quantities(node); });
        for (const auto& each : nodes)
            on_line_of(each.second, [&](const toml::node& node) { read_setting(each.first, node); });

        const std::optional<double> old_tau =
            format_ == 1 && !recipe_.model().is_typed() ? migrate_from_format_1(recipe_) : std::nullopt;
        on_line_of(resolved, [&](const toml::node& node) { read_resolved(node, old_tau); });
        return recipe_;
    }

  private:
    static void on_line_of(const toml::node* node, const auto& read) {
        if (node != nullptr) in_context([&] { read(*node); }, "line {}", node->source().begin.line);
    }

    void read_format(const toml::node& node) {
        const std::string format = text_of(node);
        if (format == "1") format_ = 1;
        if (format == std::to_string(format_)) return;
        throw InputError("this version of Pendula reads recipes up to format {}, not {}; a newer one may",
                         recipe_format, in_quotes(format));
    }

    void read_options(const toml::node& node) {
        if (!node.is_table()) throw InputError("options must be a table, as in options.energy = 11");
        for (const auto& [key, value] : *node.as_table())
            recipe_.made_by.options[checked_word(key.str())] = text_of(value);
    }

    // The model's name is only a label here: nothing in a recipe leads to a file.
    void read_system(const toml::node& text, const toml::node* name) {
        recipe_.set_model(typed_model(name != nullptr ? text_of(*name) : "system", text_of(text)));
        settings_["model"] = recipe_.text("model");
    }

    void read_quantities(const toml::node& node) {
        if (!node.is_table()) throw InputError("set must be a table, as in set.drive = 1.2");
        for (const auto& [key, value] : *node.as_table()) {
            recipe_.set_quantity(key.str(), text_of(value));
            if (const Parameter* row = find_quantity(recipe_.model(), key.str()))
                settings_[row->name] = recipe_.text(row->name);
        }
    }

    void read_setting(const std::string& key, const toml::node& node) {
        if (node.is_table()) throw InputError("a recipe has no sections; remove the heading [{}]", key);
        const Parameter* common = find_parameter(key);  // a typed system's names give way to these
        const Parameter& target = recipe_.parameter(common != nullptr ? common->name : key);
        if (settings_.contains(target.name)) throw InputError("{} is given twice", target.name);
        std::string text = text_of(node);
        if (target.kind == Kind::size && node.is_array()) std::ranges::replace(text, ',', 'x');
        if (target.name == "model" && lowercase(text).ends_with(".toml"))
            throw InputError("a recipe names no files; it holds a system's whole text, as system = '''...'''");
        recipe_.set(target.name, text);
        settings_[target.name] = recipe_.text(target.name);
    }

    void read_resolved(const toml::node& node, std::optional<double> old_tau) {
        if (!node.is_table()) throw InputError("resolved must be a table; removing it is safe");
        Recipe values = recipe_.blank();
        std::string checksum;
        double prefix_seconds = 0;
        Resolved resolved{.tau = old_tau};
        StoredNumerics numerics{.is_complete = format_ > 1};
        for (const auto& [key, value] : *node.as_table()) {
            const std::string name = lowercase(key.str());
            if (name == "settings") {
                checksum = lowercase(text_of(value));
            } else if (name == "dt" || name == "precision" || name == "range" || name == "channel") {
                values.set(name, text_of(value));
            } else if (name == "center" || name == "span") {
                // These follow from the settings, and are there for people to read.
            } else if (name == "tau") {
                resolved.tau = stored_number(&value, 1e-30, 1e30);
            } else if (name == "pause_every") {
                numerics.pause_every = std::bit_floor(static_cast<std::uint32_t>(stored_number(&value, 4, 256)));
            } else if (name == "stretch") {
                numerics.stretch = {stored_number(toml::node_view(value)["most"].node(), 1, 2),
                                    stored_number(toml::node_view(value)["full_energy"].node(), 1, 1e300)};
            } else if (name == "restores_energy" || name == "can_escape") {
                if (!value.is_boolean()) refuse_resolved();
                (name == "can_escape" ? numerics.can_escape : numerics.restores_energy) = value.value_or(false);
            } else if (name == "pilot") {
                resolved.pilot = read_report(toml::node_view(value));
            } else if (name == "prefix") {
                read_prefix(toml::node_view(value), numerics);
                prefix_seconds = stored_number(toml::node_view(value)["seconds"].node(), 0, 1e300);
            } else {
                throw InputError("resolved has no key {}; removing resolved is safe", in_quotes(name));
            }
        }

        try {
            resolved.map = identity_of(recipe_);
        } catch (const InputError&) {
            return;  // edited into no map at all, which planning will explain
        }
        // Settings that a later version adds are not in the file, so they are not in its checksum either.
        MapIdentity written = resolved.map;
        std::erase_if(written, [&](const auto& entry) { return !settings_.contains(entry.first); });
        if (checksum != checksum_of(format_ == 1 ? settings_ : written)) return;

        if (!values.is_auto("dt") && !values.is_auto("precision")) {
            numerics.dt = values.number("dt");
            numerics.precision = precision_named(values.text("precision"));
            if (numerics.prefix && numerics.prefix->steps * numerics.dt != prefix_seconds)
                refuse_resolved();  // of another dt
            resolved.numerics = numerics;
        }
        const bool is_copy_of_setting = format_ == 1 && !recipe_.is_auto("range");
        if (!values.is_auto("range") && !is_copy_of_setting)
            resolved.range = {values.numbers("range")[0].value(), values.numbers("range")[1].value()};
        resolved.channel = values.text("channel");
        recipe_.resolved = resolved;
    }

    std::string text_of(const toml::node& node) const {
        if (const auto* string = node.as_string()) return string->get();
        if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
        if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
        if (node.is_floating_point()) return digits_as_typed(text_, node.source().begin);
        const auto* array = node.as_array();
        if (array == nullptr) throw InputError("a value must be a number, a text in quotes or a pair in brackets");
        std::vector<std::string> items;
        for (const toml::node& item : *array) items.push_back(text_of(item));
        return join(items, ",");
    }

    std::string text_;
    toml::table table_;
    int format_ = recipe_format;
    Recipe recipe_;
    std::map<std::string_view, std::string> settings_;  // as they are spelt in the file
};

}  // namespace

Recipe from_toml(std::string_view text) {
    return RecipeReader(text).read();
}

}  // namespace pendula
