// --help, generated from a command's options and the table of parameters.
#include <fmt/format.h>

#include "host/base/text.hpp"
#include "host/cli/arguments.hpp"
#include "host/cli/spelling.hpp"

namespace pendula::cli {
namespace {

std::string value_name(const Parameter& parameter) {
    switch (parameter.kind) {
        case Kind::angle:
            return "ANGLE";
        case Kind::time:
            return "SECONDS";
        case Kind::choice:
            return parameter.is_switch() ? "" : "NAME";
        case Kind::size:
            return "N|WxH";
        case Kind::axes:
            return "X,Y";
        case Kind::pair:
            return parameter.group == Group::picture ? "LOW,HIGH" : "X,Y";
        case Kind::orbit:
            return "ANGLE,N,N";
        case Kind::widths:
            return "S|SX,SY";
        default:
            return "N";
    }
}

std::string explanation(const Parameter& parameter) {
    std::string text(parameter.help);
    if (parameter.is_switch()) return fmt::format("{}; --{}=off undoes it", text, parameter.name);
    if (!parameter.choices.empty()) text += ": " + alternatives(parameter.choices);
    if (parameter.default_text.empty()) return text;
    const bool shows_unit = parameter.default_text != "auto" && !parameter.unit.empty();
    return fmt::format("{} [{}{}{}]", text, parameter.default_text, shows_unit && parameter.unit != "°" ? " " : "",
                       shows_unit ? parameter.unit : "");
}

}  // namespace

std::string help_row(std::string_view term, std::string_view explanation) {
    constexpr std::size_t indent = 27;
    constexpr std::size_t width = 100;
    std::string text = fmt::format("  {:<{}}", term, indent - 3);
    std::size_t column = text.size();
    for (const std::string& word : split(explanation, ' ')) {
        if (column + 1 + word.size() > width) {
            text += '\n' + std::string(indent - 1, ' ');
            column = indent - 1;
        }
        text += ' ' + word;
        column += 1 + word.size();
    }
    return text + '\n';
}

std::string help_text(const Usage& usage) {
    std::string text = fmt::format("Usage: {}\n\n{}\n", usage.synopsis, usage.description);
    if (!usage.options.empty()) text += "\nOptions:\n";
    for (const Option& option : usage.options) {
        const bool is_positional = !option.name.starts_with("-");
        text +=
            help_row(is_positional ? std::string(option.name) : fmt::format("{} {}", option.name, option.value_name),
                     option.help);
    }
    if (takes_quantities(usage))
        text += help_row(fmt::format("{} {}", set_option.name, set_option.value_name), set_option.help);
    for (const Group group : all_groups) {
        std::string rows;
        for (const Parameter& each : parameters()) {
            if (each.group != group || usage.takes == nullptr || !usage.takes(each)) continue;
            if (find_named(usage.options, option_name(each.name)) != nullptr) continue;
            rows += help_row(fmt::format("--{} {}", each.name, value_name(each)), explanation(each));
        }
        if (!rows.empty()) text += fmt::format("\n{}:\n{}", group_title(group), rows);
    }
    if (usage.takes != nullptr) text += "\nAngles are degrees; 1.2rad and pi/2 work too. Defaults are in brackets.\n";
    return usage.epilogue.empty() ? text : text + '\n' + usage.epilogue;
}

}  // namespace pendula::cli
