#include "host/system/expansion.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace pendula {
namespace {

// Numbers by term: the powers in a monomial, or the multiples in a wave's argument. None is 0.
using Factors = std::vector<std::pair<int, double>>;

Factors combined(const Factors& a, const Factors& b, double sign = 1) {
    Factors result = a;
    for (const auto& [id, amount] : b) {
        auto place = std::ranges::lower_bound(result, id, {}, &Factors::value_type::first);
        if (place == result.end() || place->first != id) place = result.insert(place, {id, 0});
        place->second += sign * amount;
        if (place->second == 0) result.erase(place);
    }
    return result;
}

struct Wave {
    Factors argument;  // the cosine of nothing is 1
    bool is_sine = false;

    auto operator<=>(const Wave&) const = default;
};

using Product = std::pair<Wave, Factors>;

struct TooManyProducts : std::exception {};

// The products that the present expansion may still form.
thread_local long products_left = 0;

struct Series {
    Term whole;  // as it was
    std::map<Product, dd_real> products;

    static Series atom(Term term, double power = 1) {
        if (term.constant()) return {term, {{{}, *term.constant()}}};
        return {term, {{{{}, {{term.id(), power}}}, 1.0}}};
    }

    void add(Product product, dd_real coefficient) {
        auto& [argument, is_sine] = product.first;
        products_left -= 1 + std::ssize(argument) + std::ssize(product.second);
        if (products_left < 0) throw TooManyProducts();
        if (coefficient == 0 || (is_sine && argument.empty())) return;
        if (!argument.empty() && argument[0].second < 0) {
            argument = combined({}, argument, -1);
            if (is_sine) coefficient = -coefficient;
        }
        const auto place = products.try_emplace(std::move(product), 0.0).first;
        place->second += coefficient;
        if (abs(place->second) < 1e-27 * abs(coefficient)) products.erase(place);  // only rounding is left
    }
};

Series times(const Series& a, const Series& b) {
    Series result;
    for (const auto& [first, p] : a.products) {
        for (const auto& [second, q] : b.products) {
            const Wave &u = first.first, &v = second.first;
            const Factors powers = combined(first.second, second.second);
            if (u.argument.empty() || v.argument.empty()) {
                result.add({u.argument.empty() ? v : u, powers}, p * q);
                continue;
            }
            const bool is_sine = u.is_sine != v.is_sine;
            result.add({{combined(u.argument, v.argument), is_sine}, powers},
                       p * q * (u.is_sine && v.is_sine ? -0.5 : 0.5));
            result.add({{combined(u.argument, v.argument, -1), is_sine}, powers},
                       p * q * (!u.is_sine && v.is_sine ? -0.5 : 0.5));
        }
    }
    return result;
}

Series reciprocal_of(const Series& a) {
    if (a.products.size() != 1 || !a.products.begin()->first.first.argument.empty()) return Series::atom(a.whole, -1);
    const auto& [product, coefficient] = *a.products.begin();
    return {{}, {{{{}, combined({}, product.second, -1)}, 1 / coefficient}}};
}

// Of the factors that change at each step, or of the others.
Term monomial(const Factors& powers, bool of_state) {
    Term result = 1;
    for (const auto& [id, power] : powers) {
        const Term base = Term::at(id);
        if ((base.level() == Level::state) == of_state)
            result = result * apply(Op::power, power > 0 ? base : 1 / base, std::fabs(power));
    }
    return result;
}

bool is_sum_without_waves(const Series& a) {
    const auto has_wave = [](const Product& product) { return !product.first.argument.empty(); };
    return a.products.size() > 1 && std::ranges::none_of(a.products | std::views::keys, has_wave);
}

// Multiplying out the powers of x − c, or of x − y, would cancel their digits away. So those stay whole.
Series as_factor(const Series& a, const Series& other) {
    const auto is_offset = [](const Product& product) { return monomial(product.second, true) == 1; };
    const bool stays_whole = is_sum_without_waves(a) && (is_sum_without_waves(other) ||
                                                         std::ranges::any_of(a.products | std::views::keys, is_offset));
    return stays_whole ? Series::atom(a.whole) : a;
}

Series wave_of(Op op, const Series& angle) {
    Factors argument;
    dd_real offset = 0.0;
    for (const auto& [product, coefficient] : angle.products) {
        if (!product.first.argument.empty()) return Series::atom(apply(op, angle.whole));
        if (product.second.empty()) {
            offset = coefficient;
            continue;
        }
        // Only multiples that add up without rounding stand apart from what they multiply.
        const bool is_simple = 64 * coefficient == nint(64 * coefficient) && abs(coefficient) < 1e6;
        const Term part =
            (is_simple ? 1 : Term(abs(coefficient))) * monomial(product.second, false) * monomial(product.second, true);
        argument = combined(argument, {{part.id(), is_simple ? to_double(coefficient) : coefficient < 0 ? -1 : 1}});
    }
    const auto exact = [&](Op function) {
        const dd_real value = apply(function, offset, 0.0, 0.0);
        return abs(value) < 1e-30 * abs(offset) ? dd_real(0.0) : value;
    };
    Series result;
    result.add({{argument, op == Op::sine}, {}}, exact(Op::cosine));
    result.add({{argument, op != Op::sine}, {}}, op == Op::sine ? exact(Op::sine) : -exact(Op::sine));
    return result;
}

Series apply(Op op, const Series& a, const Series& b, const Series& c) {
    const Term whole = apply(op, a.whole, b.whole, c.whole);
    Series result;
    // A sum of parameters stays whole: multiplying out a power of (a − b) would cancel its digits away.
    const bool is_sum = (op == Op::add || op == Op::subtract) && whole.level() != Level::setup;
    if (is_sum || op == Op::negate) {
        for (const auto& [product, coefficient] : a.products)
            result.add(product, op == Op::negate ? -coefficient : coefficient);
        for (const auto& [product, coefficient] : b.products)
            result.add(product, op == Op::add ? coefficient : -coefficient);
    } else if (op == Op::multiply && std::min(a.whole.level(), b.whole.level()) == Level::state) {
        result = times(as_factor(a, b), as_factor(b, a));
    } else if (op == Op::multiply || op == Op::divide) {
        result = times(a, op == Op::multiply ? b : reciprocal_of(b));
    } else if ((op == Op::sine || op == Op::cosine) && whole.level() == Level::state) {
        result = wave_of(op, a);
    } else {
        result = Series::atom(whole);
    }
    result.whole = whole;
    return result;
}

std::optional<std::vector<Series>> series_of(const Terms& formulas) {
    products_left = 2'000'000;  // factors and all: a tenth of a second, and under 100 MB
    try {
        return Tape(formulas).run<Series>(
            [](const GraphNode& leaf) { return leaf == GraphNode{} ? Series{} : Series::atom(Term::of(leaf)); });
    } catch (const TooManyProducts&) {
        return std::nullopt;
    }
}

// The coefficient of each wave, and within that of each monomial of the state, by its term.
using Coefficients = std::map<Wave, std::map<int, Term>>;

Coefficients coefficients_of(const Series& series) {
    Coefficients coefficients;
    for (const auto& [product, number] : series.products) {
        Term& sum = coefficients[product.first][monomial(product.second, true).id()];
        sum = sum + Term(number) * monomial(product.second, false);
    }
    return coefficients;
}

Term term_of(const Series& series) {
    Term sum;
    for (const auto& [wave, by_monomial] : coefficients_of(series)) {
        Term argument, amplitude;
        for (const auto& [id, multiple] : wave.argument) argument = argument + multiple * Term::at(id);
        const Term value = wave.is_sine ? sine(argument) : cosine(argument);
        for (const auto& [id, coefficient] : by_monomial) {
            // A coupling's coefficient times its sine serves both of the equations that it couples.
            if (by_monomial.size() == 1) sum = sum + coefficient * value * Term::at(id);
            if (by_monomial.size() > 1) amplitude = amplitude + coefficient * Term::at(id);
        }
        sum = sum + amplitude * value;
    }
    return sum;
}

}  // namespace

Terms expanded(const Terms& formulas) {
    const auto series = series_of(formulas);
    return series ? Terms(std::from_range, *series | std::views::transform(term_of)) : formulas;
}

Terms simplest(const Terms& formulas) {
    const Terms other = expanded(formulas);
    return Tape(other).cost() < Tape(formulas).cost() ? other : formulas;
}

std::optional<Term> lower_bound_of(Term formula) {
    const auto series = series_of({formula});
    if (!series) return std::nullopt;
    Term bound;
    for (const auto& [wave, by_monomial] : coefficients_of(series->front())) {
        for (const auto& [id, coefficient] : by_monomial) {
            if (Term::at(id) != 1) return std::nullopt;
            bound = wave.argument.empty() ? bound + coefficient : bound - magnitude(coefficient);
        }
    }
    return bound;
}

}  // namespace pendula
