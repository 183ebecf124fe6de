#include "host/recipe/columns.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

// Without letter case, spaces and punctuation, and with symbols spelt out: "θ₁ (°)" gives "theta1deg".
std::string bare(std::string_view heading) {
    std::string text = lowercase(heading);
    for (const auto& [symbol, spelling] : {std::pair{"θ", "theta"},
                                           {"Θ", "theta"},
                                           {"ω", "omega"},
                                           {"Ω", "omega"},
                                           {"φ", "phi"},
                                           {"Φ", "phi"},
                                           {"°", "deg"},
                                           {"\xB0", "deg"},
                                           {"²", "2"},
                                           {"\u00A0", ""}})
        text = replaced(text, symbol, spelling);
    for (int digit = 0; digit <= 9; ++digit) text = replaced(text, subscript(digit), std::to_string(digit));
    std::erase_if(text, [](char letter) { return std::string_view(" _-()[]/^*").contains(letter); });
    return text;
}

bool is_a_unit(std::string_view word) {
    return lists(
        "deg degree degrees degs degpers rad rads radian radians radpers rpm hz turns g kg lb mm cm m km in ft s ms",
        word);
}

// What follows a setting's name in a heading; nothing if that does not begin with the name.
std::optional<std::string> after_name(const std::string& heading, const Parameter& row) {
    const std::string name = replaced(std::string(row.name), "-", "");
    return heading.starts_with(name) ? std::optional(heading.substr(name.size())) : std::nullopt;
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
    const std::string name = bare(heading);
    for (const Parameter& row : quantities_of(model)) {
        const std::optional<std::string> unit = after_name(name, row);
        if (!unit) continue;
        const bool is_angle = row.kind == Kind::angle;
        if (unit->empty() || *unit == bare(row.unit) || (is_angle && lists("degree degrees", *unit)))
            return StartColumn{&row};
        if (is_angle && lists("rad rads radian radians", *unit)) return StartColumn{&row, true};
    }
    return std::nullopt;
}

std::optional<std::string> check_other_column(std::string_view heading, const ModelEntry& model) {
    const std::string name = bare(heading);
    for (const Parameter& row : parameters()) {
        const std::optional<std::string> rest = after_name(name, row);
        const bool has_unit = rest && is_a_unit(*rest) && heading.find_first_of(" _([") != std::string_view::npos;
        if (!rest || (!rest->empty() && !has_unit)) continue;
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
    const std::string hint = name.size() < 5 ? "" : suggestion(name, names_of(quantities_of(model)));
    return hint.empty()
               ? std::nullopt
               : std::optional(fmt::format("the column {} is only passed through{}", in_quotes(heading), hint));
}

void check_columns(const std::vector<StartColumn>& columns, const ModelEntry& model, const Recipe& given) {
    if (columns.empty())
        throw InputError("no column is named as a start value or a parameter: {}",
                         alternatives(names_of(quantities_of(model))));
    for (const StartColumn& column : columns) {
        const std::string_view name = column.row->name;
        if (std::ranges::count(columns, column.row, &StartColumn::row) > 1)
            throw InputError("two columns give {}", name);
        if (given.is_set(name))
            throw InputError("@{0} {1} has no effect, since a column gives {0}", name, given.text(name));
    }
}

}  // namespace pendula
