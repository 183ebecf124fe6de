#include "host/recipe_file.hpp"

#include <libdeflate.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <map>
#include <system_error>

#include "host/error.hpp"
#include "host/png.hpp"
#include "host/store/zarr.hpp"
#include "host/text.hpp"

namespace pendula {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Ties `resolved` to the settings that it was resolved from, so that editing a recipe plans afresh.
std::string fingerprint(const std::map<std::string_view, std::string>& settings) {
    std::string text;
    for (const auto& [name, value] : settings) text += fmt::format("{}={}\n", name, value);
    return fmt::format("{:08x}", libdeflate_crc32(0, text.data(), text.size()));
}

// Plain numbers go bare; a unit, a pair or more digits than TOML's integers hold needs quotes.
std::string toml_value(const std::string& text) {
    const std::optional<TypedNumber> number = TypedNumber::parse(text);
    return number && number->digits == text && text.size() <= 17 ? text : '"' + text + '"';
}

// No setting needs more than ASCII once typeset signs are spelled out, and toml++ 3.3 has undefined behaviour on
// some other letters. Comments in any encoding survive as question marks.
std::string in_ascii(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> spellings{
        {{"−", "-"}, {"°", "deg"}, {"×", "x"}, {"\u00A0", " "}, {"\r\n", "\n"}, {"\r", "\n"}}};
    std::string result;
    while (!text.empty()) {
        const auto* known =
            std::ranges::find_if(spellings, [&](const auto& each) { return text.starts_with(each.first); });
        if (known != spellings.end()) {
            result += known->second;
            text.remove_prefix(known->first.size());
        } else {
            result += (text.front() & 0x80) == 0 ? text.front() : '?';
            text.remove_prefix(1);
        }
    }
    return result;
}

class RecipeReader {
  public:
    explicit RecipeReader(std::string_view text) {
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
            throw InputError("it is saved as UTF-16; save it as UTF-8");
        }
        if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        text_ = in_ascii(text);
        try {
            table_ = toml::parse(text_);
        } catch (const toml::parse_error& error) {
            throw InputError("line {} is not valid TOML: {}", error.source().begin.line, error.description());
        }
    }

    Recipe read() {
        if (table_.empty()) throw InputError("it holds no settings");
        const toml::node* resolved = nullptr;
        for (const auto& [key, node] : table_) {
            if (lowercase(key.str()) == "format")
                on_line_of(node, [&](const toml::node& value) { check_format(value); });
        }
        for (const auto& [key, node] : table_) {
            const std::string name = lowercase(key.str());
            if (name == "resolved") {
                resolved = &node;
            } else if (name != "format") {
                on_line_of(node, [&](const toml::node& value) { read_setting(name, value); });
            }
        }
        if (resolved != nullptr) on_line_of(*resolved, [&](const toml::node& value) { read_resolved(value); });
        return recipe_;
    }

  private:
    template <class Read>
    static void on_line_of(const toml::node& node, Read read) {
        try {
            read(node);
        } catch (const InputError& error) {
            throw InputError("line {}: {}", node.source().begin.line, error.what());
        }
    }

    void check_format(const toml::node& node) const {
        const std::string format = text_of(node);
        if (format == std::to_string(recipe_format)) return;
        throw InputError("this version of Pendula reads recipe format {}, not {}; a newer one may", recipe_format,
                         in_quotes(format));
    }

    void read_setting(const std::string& key, const toml::node& node) {
        if (node.is_table()) throw InputError("a recipe has no sections; remove the heading [{}]", key);
        const Parameter& target = parameter(key);
        if (settings_.contains(target.name)) throw InputError("{} is given twice", target.name);
        std::string text = text_of(node);
        if (target.kind == Kind::size && node.is_array()) std::ranges::replace(text, ',', 'x');
        recipe_.set(target.name, text);
        settings_[target.name] = recipe_.text(target.name);
    }

    void read_resolved(const toml::node& node) {
        if (!node.is_table()) throw InputError("resolved must be a table; removing it is safe");
        Recipe values;
        std::string resolved_for;
        for (const auto& [key, value] : *node.as_table()) {
            const std::string name = lowercase(key.str());
            if (name == "settings") {
                resolved_for = lowercase(text_of(value));
            } else if (name == "dt" || name == "precision" || name == "range") {
                values.set(name, text_of(value));
            } else {
                throw InputError("resolved has no key {}; removing resolved is safe", in_quotes(name));
            }
        }
        if (resolved_for != fingerprint(settings_) || values.is_auto("dt") || values.is_auto("precision")) return;

        Resolved resolved{values.number("dt"), values.text("precision") == "f32" ? Precision::f32 : Precision::f64, {}};
        if (!values.is_auto("range"))
            resolved.range = {values.numbers("range")[0].value(), values.numbers("range")[1].value()};
        recipe_.resolved = resolved;
    }

    std::string text_of(const toml::node& node) const {
        if (const auto* string = node.as_string()) return string->get();
        if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
        if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
        if (node.is_floating_point()) return digits_as_typed(node.source().begin);
        const auto* array = node.as_array();
        if (array == nullptr) throw InputError("a value must be a number, a text in quotes or a pair in brackets");
        std::vector<std::string> items;
        for (const toml::node& item : *array) items.push_back(text_of(item));
        return join(items, ",");
    }

    // The parser rounds to a double, so go back to the text. It counts from 1.
    std::string digits_as_typed(const toml::source_position& position) const {
        std::size_t at = 0;
        for (toml::source_index line = 1; line < position.line; ++line) at = text_.find('\n', at) + 1;
        const std::string_view rest = std::string_view(text_).substr(std::min(at + position.column - 1, text_.size()));
        std::string digits(rest.substr(0, rest.find_first_of(" \t\r\n,]}#")));
        std::erase(digits, '_');
        return digits;
    }

    std::string text_;
    toml::table table_;
    Recipe recipe_;
    std::map<std::string_view, std::string> settings_;
};

std::string recipe_text_in(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) return recipe_in_store(path);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{}", std::generic_category().message(errno));
    if (file.peek() == 0x89 || lowercase(path.extension().string()) == ".png") return recipe_in_png(file);

    std::string text(longest_recipe + 1, '\0');
    text.resize(file.read(text.data(), std::ssize(text)).gcount());
    if (text.size() > longest_recipe) throw InputError("it is neither a PNG nor a TOML recipe of at most 64 KiB");
    return text;
}

}  // namespace

std::string to_toml(const Recipe& recipe) {
    std::string text =
        fmt::format("# A Pendula recipe. Render it with: pendula map --from FILE\nformat = {}\n", recipe_format);
    std::map<std::string_view, std::string> settings;
    for (const Parameter& each : parameters()) {
        if (!recipe.uses(each) || (each.group == Group::scene && !recipe.is_set(each.name))) continue;
        std::string key(each.name);
        std::ranges::replace(key, '-', '_');
        settings[each.name] = recipe.text(each.name);
        text += fmt::format("{} = {}\n", key, toml_value(settings[each.name]));
    }
    if (const std::optional<Resolved>& resolved = recipe.resolved) {
        text += "\n# What \"auto\" came to. It is ignored once a setting above changes.\n";
        text += fmt::format("resolved.dt = {}\nresolved.precision = \"{}\"\n",
                            toml_value(fmt::format("{}", resolved->dt)), precision_name(resolved->precision));
        if (resolved->range)
            text += fmt::format("resolved.range = \"{},{}\"\n", resolved->range->low, resolved->range->high);
        text += fmt::format("resolved.settings = \"{}\"\n", fingerprint(settings));
    }
    return text;
}

Recipe from_toml(std::string_view text) {
    return RecipeReader(text).read();
}

Recipe load_recipe(const std::filesystem::path& png_or_toml) {
    try {
        return from_toml(recipe_text_in(png_or_toml));
    } catch (const InputError& error) {
        throw InputError("cannot read a recipe from {}: {}", in_quotes(png_or_toml.string()), error.what());
    }
}

}  // namespace pendula
