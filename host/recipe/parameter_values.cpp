// Checks one parameter's text against its kind and its range, and spells it the standard way.
#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/number.hpp"
#include "host/base/text.hpp"
#include "host/recipe/parameters.hpp"

namespace pendula {
namespace {

class ValueChecker {
  public:
    ValueChecker(const Parameter& parameter, std::string_view text)
        : parameter_(parameter), typed_(text), text_(lowercase(trimmed(text))) {}

    std::string checked() const {
        if (text_ == "auto" && parameter_.default_text == "auto") return text_;
        switch (parameter_.kind) {
            case Kind::number:
                return number(text_, "a finite number", {});
            case Kind::whole:
                return whole(text_, "a whole number");
            case Kind::angle:
                return number(text_, "an angle such as 120, 1.2rad or pi/2", {"deg", "rad", "pi"});
            case Kind::time:
                return number(text_, "a finite time such as 20 or 100tau", {"s", "tau"});
            case Kind::choice:
                return choice();
            case Kind::size:
                return size();
            case Kind::axes:
                return axes();
            case Kind::pair:
                return numbers(2, "two finite numbers, as in 100,52");
            case Kind::orbit:
                return orbit();
            case Kind::widths:
                return numbers(1, "one or two finite numbers, as in 20 or 360,10");
        }
        return text_;
    }

  private:
    [[noreturn]] void refuse(std::string_view rule, std::string_view hint = "") const {
        std::vector<std::string> notes;
        if (!parameter_.unit.empty()) notes.emplace_back(parameter_.unit == "°" ? "degrees" : parameter_.unit);
        if (!parameter_.default_text.empty())
            notes.push_back(fmt::format("the default is {}", parameter_.default_text));
        const std::string aside = notes.empty() ? "" : " (" + join(notes, "; ") + ")";
        throw InputError("@{} must be {}, got {}{}{}", parameter_.name, rule, in_quotes(typed_), aside, hint);
    }

    // The first of `units` is the one that goes without saying.
    std::string number(std::string_view text, std::string_view form, const std::vector<std::string>& units) const {
        std::optional<TypedNumber> number = TypedNumber::parse(text);
        if (!number || (!number->unit.empty() && !std::ranges::contains(units, number->unit)))
            refuse(form, std::ranges::count(text, ',') == 1 ? "; decimals take a point, not a comma" : "");
        if (!units.empty() && number->unit == units.front()) number->unit.clear();

        const double value = number->value();
        if (parameter_.least > 0 && value <= 0) refuse("positive");
        if (parameter_.least == 0 && value < 0) refuse("zero or positive");
        if (value < parameter_.least || value > parameter_.most) refuse(parameter_.allowed_range());
        return number->text();
    }

    std::string whole(std::string_view text, std::string_view form) const {
        const double value = value_of_checked(number(text, form, {}));
        if (value != std::floor(value)) refuse(form);
        return fmt::format("{:.0f}", value);
    }

    std::string choice() const {
        if (parameter_.is_switch() && (text_ == "true" || text_ == "false")) return text_ == "true" ? "on" : "off";
        for (const std::string_view text : {trimmed(typed_), std::string_view(text_)}) {
            if (std::ranges::contains(parameter_.choices, text)) return std::string(text);
        }
        refuse(alternatives(parameter_.choices), suggestion(text_, parameter_.choices));
    }

    std::string size() const {
        constexpr std::string_view form = "N or WxH in whole pixels, as in 1920x1080";
        std::vector<std::string> sides = split(replaced(text_, "×", "x"), 'x');
        if (sides.size() > 2) refuse(form);
        for (std::string& side : sides) side = whole(side, form);
        return join(sides, "x");
    }

    std::string numbers(std::size_t fewest, std::string_view form) const {
        std::vector<std::string> pieces = split(text_, ',');
        if (pieces.size() < fewest || pieces.size() > 2) refuse(form);
        const bool takes_angles = parameter_.group != Group::picture;
        for (std::string& piece : pieces) {
            piece = takes_angles ? number(piece, form, {"deg", "rad", "pi"}) : number(piece, form, {});
        }
        return join(pieces, ",");
    }

    std::string orbit() const {
        constexpr std::string_view form = "an angle and two rates, as in 30,2.5,-1";
        const std::vector<std::string> pieces = split(text_, ',');
        if (pieces.size() != 3) refuse(form);
        return join(
            {number(pieces[0], form, {"deg", "rad", "pi"}), number(pieces[1], form, {}), number(pieces[2], form, {})},
            ",");
    }

    std::string axes() const {
        const std::vector<std::string>& spellings = parameter_.axis_spellings;
        std::vector<std::string> names = spellings;
        std::erase_if(names, [](const std::string& name) { return name.ends_with(":log"); });
        const std::string form = "two of " + alternatives(names) + ", with :log after any but a start value if wanted";

        std::vector<std::string> pieces = split(typed_, ',');
        if (pieces.size() != 2) refuse(form);
        for (std::string& piece : pieces) {
            if (!std::ranges::contains(spellings, piece)) piece = lowercase(piece);
            if (!std::ranges::contains(spellings, piece)) refuse(form, suggestion(piece, spellings));
        }
        if (split(pieces[0], ':')[0] == split(pieces[1], ':')[0] && names.size() > 1)
            refuse("two different quantities");
        return join(pieces, ",");
    }

    const Parameter& parameter_;
    std::string_view typed_;
    std::string text_;
};

}  // namespace

std::string Parameter::checked(std::string_view text) const {
    return ValueChecker(*this, text).checked();
}

std::string Parameter::allowed_range() const {
    return fmt::format("from {:.7g} to {:.7g}", least, most);
}

}  // namespace pendula
