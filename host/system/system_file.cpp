#include "host/system/system_file.hpp"

#include <algorithm>

#include "host/base/toml_text.hpp"

namespace pendula {
namespace {

// Those before the first table's heading come first.
const std::vector<std::string> system_keys{"description", "variables",  "angles",     "lagrangian", "dissipation",
                                           "period",      "parameters", "equations",  "forces",     "let",
                                           "start",       "events",     "invariants", "draw",       "map"};

std::string remedy_for_toml(std::string_view line) {
    if (line.contains("“") || line.contains("”") || line.contains("‘")) return "; use straight quotes, \"";
    if (line.substr(0, line.find('=')).contains('\''))
        return "; a rate of change stands under its variable's plain name, as in x = \"v\"";
    if (replaced(std::string(line), " ", "").contains("=."))
        return "; a number needs a digit before its point, as in 0.5";
    return line.contains('=') && !line.contains('"') ? "; formulas and names go in quotes" : "";
}

}  // namespace

SystemFile::SystemFile(const SystemText& source) : source_(&source) {
    if (source.text.size() > longest_system)
        throw InputError("{} is longer than a system may be, {} KiB", in_quotes(source.name), longest_system >> 10);

    try {
        table_ = parse_toml(source.text);
    } catch (const toml::parse_error& error) {
        const auto [line, column] = error.source().begin;
        const std::string_view rest = text_from(source.text, {line, 1});
        refuse({line, column}, "this is not valid TOML: {}{}", error.description(),
               remedy_for_toml(rest.substr(0, rest.find('\n'))));
    }
    top_ = entries_in(table_, system_keys);
}

SystemFile::Entries SystemFile::entries_in(const toml::table& table, const std::vector<std::string>& keys) const {
    Entries entries;
    for (const auto& [key, value] : table) {
        Entry entry{std::string(key.str()), {key.source().begin.line, key.source().begin.column}, &value};
        const bool is_main_key = std::ranges::contains(std::span(system_keys).first(5), entry.name);
        if (&table != &table_ && is_main_key && !value.is_number())
            refuse(entry.place, "{} must stand above the first [heading], or it becomes a part of that table",
                   entry.name);
        if (!keys.empty()) {
            entry.name = replaced(lowercase(entry.name), "-", "_");
            const std::string hint = suggestion(entry.name, keys);
            if (!std::ranges::contains(keys, entry.name))
                refuse(entry.place, "there is no key {}{}", in_quotes(key.str()),
                       hint.empty() ? "; it must be " + alternatives(keys) : hint);
            if (find_named(entries, entry.name) != nullptr) refuse(entry.place, "{} is given twice", entry.name);
        }
        entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, [](const Entry& each) { return std::pair(each.place.line, each.place.column); });
    return entries;
}

SystemFile::Entries SystemFile::entries_of(const Entry* table, const std::vector<std::string>& keys) const {
    if (table == nullptr) return {};
    if (!table->value->is_table())
        refuse(table->place, "{0} must be a table: a heading [{0}], and a line name = value for each", table->name);
    return entries_in(*table->value->as_table(), keys);
}

SystemFile::Entries SystemFile::items_of(const Entry* list) const {
    Entries items;
    if (list != nullptr && list->value->is_array()) {
        for (const toml::node& item : *list->value->as_array())
            items.push_back({item.is_array() ? "" : std::string(trimmed(text_of(item))), place_of(item), &item});
    } else if (list != nullptr) {
        for (const std::string& piece : split(text_of(*list->value), ','))
            items.push_back({piece, place_of(*list->value), list->value});
    }
    return items;
}

std::string SystemFile::text_of(const toml::node& value) const {
    if (value.is_string()) return value.as_string()->get();
    if (value.is_integer()) return std::to_string(value.as_integer()->get());
    if (!value.is_floating_point()) refuse(place_of(value), "a number or a text in quotes is needed here");
    return digits_as_typed(source_->text, value.source().begin);
}

// Follows the file along the value's characters, past its quotes and any escapes.
Place SystemFile::place_in(const toml::node& value, std::size_t offset) const {
    const std::u32string typed = code_points(text_from(source_->text, value.source().begin)),
                         read = code_points(text_of(value));
    std::size_t at = !value.is_string() ? 0 : typed.starts_with(U"\"\"\"") || typed.starts_with(U"\'\'\'") ? 3 : 1;
    for (std::size_t i = 0; i <= offset && i < read.size(); ++i) {
        if (const std::size_t found = typed.find(read[i], at);
            found != std::u32string::npos && typed[at] != read[i] && read[i] >= ' ')
            at = found;
        if (i < offset) ++at;
    }
    Place place = place_of(value);
    for (const char32_t letter : typed.substr(0, at))
        place = letter == '\n' ? Place{place.line + 1} : Place{place.line, place.column + 1};
    return place;
}

Term SystemFile::formula(const toml::node& value, Scope& scope) const {
    try {
        return parse_formula(text_of(value), scope);
    } catch (const FormulaError& error) {
        throw source_->mistake(place_in(value, error.place), error.what());
    }
}

}  // namespace pendula
