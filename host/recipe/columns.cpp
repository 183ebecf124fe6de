#include "host/recipe/columns.hpp"

#include <algorithm>
#include <map>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

constexpr std::string_view separators = " _-()[]/^*\r\n";

// Without letter case, spaces and punctuation, and with symbols spelt out: "θ₁ (°)" gives "theta1deg".
std::string bare(std::string_view heading) {
    std::string text = lowercase(in_utf8(code_points(heading)));
    for (const auto& [symbol, spelling] : {std::pair{"θ", "theta"},
                                           {"Θ", "theta"},
                                           {"ω", "omega"},
                                           {"Ω", "omega"},
                                           {"φ", "phi"},
                                           {"Φ", "phi"},
                                           {"°", "deg"},
                                           {"¹", "1"},
                                           {"²", "2"},
                                           {"⁻", ""},
                                           {"·", ""},
                                           {"\u00A0", ""}})
        text = replaced(text, symbol, spelling);
    for (int digit = 0; digit <= 9; ++digit) text = replaced(text, subscript(digit), std::to_string(digit));
    std::erase_if(text, [](char letter) { return separators.contains(letter); });
    return text;
}

// Whether a bare word is a way to write the unit.
bool spells(const std::string& word, std::string_view unit) {
    static const std::map<std::string_view, std::string_view> others{
        {"°", "degs degree degrees"}, {"rad", "rads radian radians"},     {"rad/s", "radsec radpers rads1 1s s1"},
        {"1/s", "s s1 pers"},         {"m", "meter meters metre metres"}, {"kg", "kilogram kilograms"}};
    return word == bare(unit) || (others.contains(unit) && lists(others.at(unit), word));
}

bool is_only_one_spelt(const std::string& stem, const ModelEntry& model) {
    return std::ranges::count(quantities_of(model), stem,
                              [](const Parameter& each) { return bare(each.plain_name()); }) == 1;
}

// What follows, when a heading begins with the setting's name as a word of its own: " (cm)" in "L 1 (cm)".
std::optional<std::string_view> after_name(std::string_view heading, const Parameter& row) {
    for (std::size_t end = 0; end < std::min<std::size_t>(heading.size(), 40);) {
        end = std::min(heading.find_first_of(separators, end + 1), heading.size());
        if (bare(heading.substr(0, end)) == bare(row.plain_name())) return heading.substr(end);
    }
    return std::nullopt;
}

}  // namespace

bool StartColumn::allows(double value) const {
    return value >= row->least && value <= row->most;
}

double StartColumn::value_of(std::string_view text) const {
    const std::string checked = row->checked(text);
    if (checked == "auto") return automatic_value;
    const double value = value_of_checked(checked);
    return in_radians && !TypedNumber::parse(text)->unit.empty() ? value / degrees_per_radian : value;
}

std::optional<StartColumn> find_column(std::string_view heading, const ModelEntry& model) {
    if (const Parameter* exact = find_quantity(model, trimmed(heading))) return StartColumn{exact};
    const std::string name = bare(heading);
    for (const Parameter& row : quantities_of(model)) {
        // A typed system's names differ by their letter case.
        const std::string stem = bare(row.plain_name());
        if (!name.starts_with(stem) || (model.is_typed() && !is_only_one_spelt(stem, model))) continue;
        const std::string unit = name.substr(stem.size());
        if (model.is_typed() && !unit.empty() && !after_name(heading, row)) continue;
        if (unit.empty() || spells(unit, row.unit)) return StartColumn{&row};
        if (row.kind == Kind::angle && spells(unit, "rad")) return StartColumn{&row, true};
    }
    return std::nullopt;
}

void check_other_column(std::string_view heading, const ModelEntry& model) {
    for (const Parameter& row : schema_of(model)) {
        const std::optional<std::string_view> rest = after_name(heading, row);
        if (!rest) continue;
        const bool has_unit = rest->find_first_of("([/") != std::string_view::npos ||
                              lists("deg degs rad rads rpm hz g kg lb mm cm m in ft s ms", bare(*rest));
        if (!rest->empty() && !has_unit) continue;
        if (row.is_quantity() && find_named(quantities_of(model), row.name) != nullptr) {
            throw InputError("the column {} is in a unit that {} cannot take; give it in {}", in_quotes(heading),
                             row.name, row.kind == Kind::angle ? "degrees or radians" : row.unit);
        }
        if (row.is_quantity())
            throw InputError("the column {} names what the {} model lacks; choose another @model, or rename it",
                             in_quotes(heading), model.name);
        if (row.name == "model" || row.kind == Kind::time || row.kind == Kind::angle)
            throw InputError(
                "the column {} names a setting that is the same for all rows; give it as @{}, and rename the column",
                in_quotes(heading), row.name);
    }
}

void check_columns(const std::vector<StartColumn>& columns, const Recipe& recipe, const Recipe& given) {
    const auto varies = [&](std::string_view name) {
        return std::ranges::count(columns, name, [](const StartColumn& each) { return each.row->name; });
    };
    for (const StartColumn& column : columns) {
        const std::string_view name = column.row->name;
        if (varies(name) > 1) throw InputError("two columns give {}", name);
        if (given.is_set(name))
            throw InputError("@{0} {1} has no effect, since a column gives {0}", name, given.text(name));
    }
    const auto is_known = [&](const char* name) { return varies(name) > 0 || !recipe.is_auto(name); };
    if (recipe.model().is_typed()) return;
    if (varies("l2") > 0 && is_known("com2") && is_known("inertia2"))
        throw InputError("the column l2 has no effect, since com2 and inertia2 describe the outer arm");
    for (const Parameter& each : parameters()) {
        if (each.kind == Kind::time && recipe.text(each.name).contains("tau") && varies("l1") + varies("g") > 0)
            throw InputError("@{} {} would differ from row to row, as √(l1/g) does; give seconds", each.name,
                             recipe.text(each.name));
    }
}

void refuse_no_columns(const ModelEntry& model) {
    throw InputError("no column is named as a start value or a parameter: {}",
                     alternatives(names_of(quantities_of(model))));
}

}  // namespace pendula
