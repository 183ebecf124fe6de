#include "host/system/formula.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "host/base/number.hpp"
#include "host/base/text.hpp"

#include <fmt/format.h>

namespace pendula {
namespace {

struct Function {
    std::string_view name;
    int arguments;
    Term (*make)(Term a, Term b);
};

template <Op Operation>
Term directly(Term a, Term b) {
    return apply(Operation, a, b);
}

Term other_leg(Term a) {
    return square_root((1 - a) * (1 + a));
}

// clang-format off
constexpr std::array formula_functions{
    Function{"sin", 1, directly<Op::sine>},
    Function{"cos", 1, directly<Op::cosine>},
    Function{"tan", 1, [](Term a, Term) { return sine(a) / cosine(a); }},
    Function{"cot", 1, [](Term a, Term) { return cosine(a) / sine(a); }},
    Function{"asin", 1, [](Term a, Term) { return apply(Op::arc_tangent, a, other_leg(a)); }},
    Function{"acos", 1, [](Term a, Term) { return apply(Op::arc_tangent, other_leg(a), a); }},
    Function{"atan", 1, [](Term a, Term) { return apply(Op::arc_tangent, a, 1); }},
    Function{"atan2", 2, directly<Op::arc_tangent>},
    Function{"exp", 1, directly<Op::exponential>},
    Function{"log", 1, directly<Op::logarithm>},
    Function{"ln", 1, directly<Op::logarithm>},
    Function{"sqrt", 1, directly<Op::square_root>},
    Function{"sinh", 1, directly<Op::sinh>},
    Function{"cosh", 1, [](Term a, Term) { return 0.5 * (apply(Op::exponential, a) + apply(Op::exponential, -a)); }},
    Function{"tanh", 1, directly<Op::tanh>},
    Function{"abs", 1, directly<Op::magnitude>},
    Function{"sign", 1, directly<Op::sign>},
    Function{"min", 2, [](Term a, Term b) { return -larger(-a, -b); }},
    Function{"max", 2, directly<Op::larger>},
    Function{"dot", 1, nullptr},
};
// clang-format on

constexpr std::u32string_view raised_digits = U"⁰¹²³⁴⁵⁶⁷⁸⁹";

bool is_digit(char32_t letter) {
    return letter >= '0' && letter <= '9';
}

// Latin, Greek, Cyrillic, and symbols such as ℓ.
bool begins_a_name(char32_t letter) {
    const auto is_in = [letter](char32_t first, char32_t last) { return letter >= first && letter <= last; };
    return is_in('a', 'z') || is_in('A', 'Z') || letter == '_' || letter == U'µ' ||
           (is_in(0xC0, 0x24F) && letter != U'×' && letter != U'÷') || is_in(0x388, 0x52F) || is_in(0x1E00, 0x1EFF) ||
           is_in(0x2100, 0x214F);
}

// Also accents, and lowered digits and letters.
bool continues_a_name(char32_t letter) {
    return begins_a_name(letter) || is_digit(letter) || (letter >= 0x300 && letter <= 0x36F) ||
           (letter >= U'₀' && letter <= U'₉') || (letter >= 0x2090 && letter <= 0x209C);
}

char32_t plain_sign(char32_t letter) {
    for (const auto& [typeset, plain] : {std::pair{std::u32string_view(U"−–—‐‑"), '-'},
                                         {U"×·⋅∙∗•", '*'},
                                         {U"÷∕⁄", '/'},
                                         {U"\t\n\r\u00A0\u2002\u2003\u2009\u200A\u202F", ' '}}) {
        if (typeset.contains(letter)) return plain;
    }
    return letter;
}

// NOLINTBEGIN(misc-no-recursion): bounded by `deepest_nesting`
class FormulaParser {
  public:
    FormulaParser(std::string_view text, Scope& scope) : text_(code_points(text)), scope_(scope) {
        std::ranges::transform(text_, text_.begin(), plain_sign);
    }

    Term whole() {
        if (const std::size_t equals = text_.find('=');
            equals != std::u32string::npos && !text_.contains('<') && !text_.contains('>'))
            throw FormulaError(equals, "a formula is the right-hand side alone, without =");
        const Term result = sum();
        if (peek() != 0 || at_ < text_.size()) refuse_what_follows();
        return result;
    }

  private:
    char32_t letter_at(std::size_t place) const { return place < text_.size() ? text_[place] : 0; }

    char32_t peek() {
        while (letter_at(at_) == ' ') ++at_;
        return letter_at(at_);
    }

    bool takes(std::u32string_view sign) {
        peek();
        if (!std::u32string_view(text_).substr(at_).starts_with(sign)) return false;
        at_ += sign.size();
        return true;
    }

    std::string text_since(std::size_t begin) const {
        return in_utf8(std::u32string_view(text_).substr(begin, at_ - begin));
    }

    static Term checked(std::size_t place, Term term) {
        if (term.constant() && !term.constant()->isfinite()) throw FormulaError(place, "this has no finite value");
        return term;
    }

    Term sum() {
        Term result = product();
        while (peek() == '+' || peek() == '-') {
            const std::size_t sign = at_++;
            result = checked(sign, apply(text_[sign] == '+' ? Op::add : Op::subtract, result, product()));
        }
        return result;
    }

    Term product() {
        Term result = signed_power();
        while (peek() == '*' || peek() == '/') {
            const std::size_t sign = at_++;
            const Term factor = signed_power();
            if (text_[sign] == '/' && factor == 0) throw FormulaError(sign, "this divides by zero");
            result = checked(sign, text_[sign] == '*' ? result * factor : result / factor);
        }
        return result;
    }

    Term signed_power() {
        if (++scope_.depth > deepest_nesting)
            throw FormulaError(at_, fmt::format("brackets and names are nested more than {} deep", deepest_nesting));
        const std::size_t begin = at_;
        const Term result = takes(U"-")   ? -signed_power()
                            : takes(U"+") ? signed_power()
                            : takes(U"√") ? square_root(signed_power())
                                          : power();
        --scope_.depth;
        return checked(begin, result);
    }

    Term power() {
        Term base = primary();
        if (const std::optional<Term> exponent = raised_number()) base = apply(Op::power, base, *exponent);
        return takes(U"^") || takes(U"**") ? apply(Op::power, base, signed_power()) : base;
    }

    // As in x² and r⁻³.
    std::optional<Term> raised_number() {
        const bool is_negative = letter_at(at_) == U'⁻' && raised_digits.contains(letter_at(at_ + 1));
        if (is_negative) ++at_;
        if (!raised_digits.contains(letter_at(at_))) return std::nullopt;
        double value = 0;
        while (raised_digits.contains(letter_at(at_)))
            value = 10 * value + static_cast<double>(raised_digits.find(text_[at_++]));
        return is_negative ? -value : value;
    }

    Term primary() {
        const char32_t first = peek();
        const std::size_t begin = at_;
        if (takes(U"(")) {
            const Term inside = sum();
            close_bracket(begin);
            return inside;
        }
        if (takes(U"½")) return 0.5;
        if (is_digit(first) || (first == '.' && is_digit(letter_at(at_ + 1)))) return number();
        if (!begins_a_name(first))
            refuse_sign(at_ == text_.size() ? "the formula ends where a number or a name is needed"
                                            : "a number or a name is needed here");

        while (continues_a_name(letter_at(at_))) ++at_;
        const std::string name = text_since(begin);
        const Function* function = find_named(formula_functions, name);
        if (function != nullptr && takes(U"(")) return call(*function, begin);
        if (const std::optional<Term> value = in_scope(begin, [&] { return scope_.value_of(name); })) return *value;
        if (name == "pi" || name == "π") return Term(dd_real::_pi);
        if (function != nullptr)
            throw FormulaError(begin,
                               fmt::format("{0} needs brackets, and any power goes after them, as in {0}(x)^2", name));
        refuse_name(name, begin);
    }

    static auto in_scope(std::size_t place, const auto& action) -> decltype(action()) {
        try {
            return action();
        } catch (FormulaError& error) {
            error.place = place;
            throw;
        }
    }

    Term number() {
        const std::size_t begin = at_;
        const auto skip_digits = [&] {
            while (is_digit(letter_at(at_))) ++at_;
        };
        skip_digits();
        if (letter_at(at_) == '.') ++at_;
        skip_digits();
        const std::size_t exponent = at_ + (letter_at(at_ + 1) == '-' || letter_at(at_ + 1) == '+' ? 2 : 1);
        if ((letter_at(at_) == 'e' || letter_at(at_) == 'E') && is_digit(letter_at(exponent))) at_ = exponent;
        skip_digits();

        const std::optional<TypedNumber> typed = TypedNumber::parse(text_since(begin));
        if (!typed || typed->value() > 1e250)
            throw FormulaError(begin, "a number has at most 100 digits, and is under 1e250");
        const double high = typed->value();
        return Term(high == 0 ? dd_real(0.0) : dd_real(high) + (typed->precise() - high).to_double());
    }

    Term call(const Function& function, std::size_t begin) {
        const std::size_t bracket = at_ - 1;
        std::vector<Term> arguments{sum()};
        while (takes(U",")) arguments.push_back(sum());
        close_bracket(bracket);
        if (std::ssize(arguments) != function.arguments)
            throw FormulaError(begin, fmt::format("{} takes {}, got {}", function.name,
                                                  counted(function.arguments, "argument"), arguments.size()));
        if (function.make == nullptr) return in_scope(begin, [&] { return scope_.time_derivative(arguments[0]); });
        return checked(begin, function.make(arguments[0], function.arguments == 2 ? arguments[1] : 0));
    }

    void close_bracket(std::size_t opening) {
        if (takes(U")")) return;
        if (at_ == text_.size()) throw FormulaError(opening, "this bracket is never closed");
        refuse_what_follows();
    }

    [[noreturn]] void refuse_what_follows() const {
        const char32_t next = letter_at(at_);
        if (begins_a_name(next) || is_digit(next) || next == '(' || next == U'√')
            throw FormulaError(at_, "a * is missing here; a product is written 2*x, not 2x");
        refuse_sign(next == ')' ? "this bracket was never opened"
                                : fmt::format("{} has no meaning here", in_quotes(in_utf8({&next, 1}))));
    }

    [[noreturn]] void refuse_sign(const std::string& otherwise) const {
        for (const auto& [signs, remedy] : std::initializer_list<std::pair<std::u32string_view, const char*>>{
                 {U"'′″", "a rate has no prime; use its variable's name, or dot(x)"},
                 {U"[]{}", "only round brackets group"},
                 {U"|", "write abs(x) for |x|"},
                 {U"<>",
                  "formulas have no comparisons; sign, min and max can stand in, and an event is a rise through zero"},
                 {U"°", "angles in formulas are radians; write 30*pi/180"},
                 {U"\\", "formulas are plain text, not LaTeX"},
                 {U",", "a comma only parts a function's arguments; decimals take a point"}}) {
            if (signs.contains(letter_at(at_))) throw FormulaError(at_, remedy);
        }
        throw FormulaError(at_, otherwise);
    }

    [[noreturn]] void refuse_name(const std::string& name, std::size_t begin) {
        const std::vector<std::string> names = scope_.names(), functions = names_of(formula_functions);
        if (peek() == '(') {
            const std::string hint = suggestion(replaced(name, "arc", "a"), functions);
            throw FormulaError(begin, fmt::format("there is no function {}{}", in_quotes(name),
                                                  hint.empty() ? "; there are " + join(functions, ", ") : hint));
        }

        std::string hint = suggestion(name, names);
        for (const std::string& each : names) {
            if (name.starts_with(each) && std::ranges::contains(names, name.substr(each.size())))
                hint = fmt::format("; did you mean {}*{}?", each, name.substr(each.size()));
        }
        for (const std::string& each : names) {
            if (symbol_for(lowercase(each)) == symbol_for(lowercase(name)))
                hint = fmt::format("; did you mean {}?", each);
        }
        if (name.ends_with("dot") || name.ends_with("\u0307"))
            hint = "; a rate is a variable of its own, or is written dot(x)";
        if (name == "e") hint = "; write exp(x) for e^x";
        throw FormulaError(
            begin, fmt::format("the name {} is unknown{}", in_quotes(name),
                               hint.empty() ? "; give it a value under [parameters], or a formula under [let]" : hint));
    }

    std::u32string text_;
    Scope& scope_;
    std::size_t at_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Term parse_formula(std::string_view text, Scope& scope) {
    return FormulaParser(text, scope).whole();
}

bool is_name(std::string_view text) {
    const std::u32string letters = code_points(text);
    return !letters.empty() && begins_a_name(letters[0]) && std::ranges::all_of(letters, continues_a_name);
}

std::string symbol_for(std::string_view name) {
    static const std::vector<std::string> spellings = split(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho - sigma tau upsilon "
        "phi chi psi omega",
        ' ');
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    std::string symbol(name.substr(0, digits));
    if (const auto found = std::ranges::find(spellings, symbol); found != spellings.end())
        symbol = in_utf8(std::u32string(1, U'α' + (found - spellings.begin())));
    for (const char digit : name.substr(digits)) symbol += subscript(digit - '0');
    return symbol;
}

}  // namespace pendula
