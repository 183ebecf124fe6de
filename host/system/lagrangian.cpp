#include "host/system/lagrangian.hpp"

#include <algorithm>
#include <ranges>

#include "host/system/expansion.hpp"
#include "kernels/graph/derivative.hpp"

namespace pendula {
namespace {

// Solves M a = f by M = L D Lᵀ. `lower` holds M's rows up to the diagonal, and D is left in `pivots`.
Terms solved(std::vector<Terms> lower, Terms forces, Terms& pivots) {
    const std::size_t count = forces.size();
    Terms inverses;
    std::vector<Terms> factors(count, Terms(count));
    for (std::size_t k = 0; k < count; ++k) {
        inverses.push_back(1 / pivots.emplace_back(lower[k][k]));
        for (std::size_t i = k + 1; i < count; ++i) {
            factors[i][k] = lower[i][k] * inverses[k];
            for (std::size_t j = k + 1; j <= i; ++j) lower[i][j] = lower[i][j] - factors[i][k] * lower[j][k];
            forces[i] = forces[i] - factors[i][k] * forces[k];
        }
    }
    for (std::size_t k = count; k-- > 0;) {
        forces[k] = k + 1 == count ? forces[k] / pivots[k] : forces[k] * inverses[k];
        for (std::size_t i = count - 1; i > k; --i) forces[k] = forces[k] - factors[i][k] * forces[i];
    }
    return forces;
}

// The accelerations, for dual numbers. From M a = f follows M δa = δf − δM a: the same solve again, with no derivative
// of its factors. The residual f − M a is 0, but with a held fixed its change is that right-hand side.
Terms with_cheap_changes(const Terms& accelerations, std::vector<Terms> lower, Terms residuals) {
    const auto held_fixed = [](Term term) { return apply(Op::changing_as, term, 0); };
    for (std::size_t i = 0; i < lower.size(); ++i) {
        for (std::size_t j = 0; j < lower.size(); ++j)
            residuals[i] = residuals[i] - lower[std::max(i, j)][std::min(i, j)] * held_fixed(accelerations[j]);
    }
    for (Terms& row : lower) std::ranges::transform(row, row.begin(), held_fixed);
    Terms pivots, results;
    for (const auto [value, correction] : std::views::zip(accelerations, solved(lower, residuals, pivots)))
        results.push_back(apply(Op::changing_as, value, correction));
    return results;
}

Term with_inputs(Term formula, const auto& is_replaced, Term value) {
    const auto replacement = [&](Term input) {
        return input.level() == Level::state && is_replaced(static_cast<int>(input.node().index)) ? value : input;
    };
    return Tape({formula}).terms(replacement)[0];
}

}  // namespace

Terms along_the_motion(const Terms& formulas, int coordinates) {
    return changes(formulas, [&](Term input) -> Term {
        const auto index = static_cast<int>(input.node().index);
        if (input.level() != Level::state) return 0;
        return index == time_input ? 1 : index < coordinates ? variable_term(coordinates + index) : 0;
    });
}

// With p = ∂L/∂v, Lagrange's equations are M a = ∂L/∂q − (∂p/∂q) v − ∂p/∂t − ∂R/∂v + Q, where M = ∂p/∂v.
Lagrangian::Lagrangian(Term lagrangian, Term dissipation, const Terms& forces) {
    const auto count = static_cast<int>(forces.size());
    lagrangian = simplest({lagrangian})[0];
    Terms momenta;
    for (int i = 0; i < count; ++i) {
        slopes.push_back(variable_term(count + i));
        momenta.push_back(derivatives({lagrangian}, slopes[i])[0]);
        leaks.push_back(forces[i] - derivatives({dissipation}, slopes[i])[0]);
        energy = energy + momenta[i] * slopes[i];
    }
    energy = simplest({energy - lagrangian})[0];

    Terms parts = along_the_motion(momenta, count);  // the forces, and then the rows of M
    for (int i = 0; i < count; ++i) parts[i] = derivatives({lagrangian}, variable_term(i))[0] - parts[i];
    for (int i = 0; i < count; ++i) parts.append_range(derivatives(momenta, slopes[i]) | std::views::take(i + 1));
    parts = simplest(parts);

    std::vector<Terms> lower;
    mass_rows.assign(parts.begin() + count, parts.end());
    const Tape mass(mass_rows);
    is_quadratic = true;
    for (int i = 0, first = count; i < count; first += ++i) {
        masses.push_back(lower.emplace_back(parts.begin() + first, parts.begin() + first + i + 1).back());
        pushes.push_back(parts[i] + leaks[i]);
        is_quadratic = is_quadratic && !mass.reads(Level::state, count + i);
    }
    const Terms accelerations = solved(lower, pushes, pivots);
    tangent_slopes = slopes;
    tangent_slopes.append_range(with_cheap_changes(accelerations, lower, pushes));
    slopes.append_range(accelerations);
    leaks.push_back(derivatives({lagrangian}, variable_term(time_input))[0]);
}

// The energy is a positive form in the rates plus a potential, so it is never under that potential's least value.
// The form is tested at the start alone: to change its sign, M would have to pass through a singularity.
Terms Lagrangian::spare_energies(std::uint32_t angles) const {
    const auto count = static_cast<int>(pivots.size());
    const Term potential = with_inputs(energy, [&](int index) { return index >= count; }, 0);
    const std::optional<Term> lowest = lower_bound_of(potential), highest = lower_bound_of(-potential);
    if (!is_quadratic || !lowest || !highest || angles >> count != 0) return {};

    Terms spare;
    for (int angle = 0; angle < count; ++angle) {
        if (!has_bit(angles, angle)) continue;
        const auto barrier =
            lower_bound_of(with_inputs(potential, [&](int index) { return index == angle; }, Term(dd_real::_pi)));
        if (!barrier) return {};
        spare.push_back(energy - *barrier +
                        1e-12 * (magnitude(*lowest) + magnitude(*highest)));  // a margin for rounding
        for (const Term pivot : pivots) spare.back() = select(0 < pivot, spare.back(), 1);
    }
    return spare;
}

}  // namespace pendula
