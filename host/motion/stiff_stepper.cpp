#include "host/motion/stiff_stepper.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/graph/derivative.hpp"

namespace pendula {
namespace {

Tape jacobian_of(const Tape& formulas) {
    const Graph graph;
    const Terms slopes = formulas.terms();
    Terms columns;
    for (int i = 0; i < std::ssize(slopes); ++i) columns.append_range(derivatives(slopes, variable_term(i)));
    columns.append_range(derivatives(slopes, variable_term(time_input)));
    return Tape(columns);
}

// I − h J, by Gaussian elimination with partial pivoting.
class Factored {
  public:
    Factored(std::span<const double> jacobian, int count, double h) : rows_(count), order_(count) {
        std::ranges::iota(order_, 0);
        for (int row = 0; row < count; ++row) {
            for (int col = 0; col < count; ++col)
                rows_[row][col] = (row == col ? 1 : 0) - h * jacobian[col * count + row];
        }
        for (int k = 0; k < count; ++k) {
            const auto best = std::ranges::max_element(rows_.begin() + k, rows_.end(), {},
                                                       [k](const Coordinates& row) { return std::fabs(row[k]); });
            std::swap(order_[k], order_[best - rows_.begin()]);
            std::swap(rows_[k], *best);
            for (int row = k + 1; row < count; ++row) {
                const double factor = rows_[row][k] /= rows_[k][k];
                for (int col = k + 1; col < count; ++col) rows_[row][col] -= factor * rows_[k][col];
            }
        }
    }

    Coordinates solved(const Coordinates& right) const {
        const auto count = static_cast<int>(rows_.size());
        Coordinates x{};
        for (int row = 0; row < count; ++row)
            x[row] = right[order_[row]] - std::inner_product(x.begin(), x.begin() + row, rows_[row].begin(), 0.0);
        for (int row = count - 1; row >= 0; --row)
            x[row] = (x[row] -
                      std::inner_product(x.begin() + row + 1, x.begin() + count, rows_[row].begin() + row + 1, 0.0)) /
                     rows_[row][row];
        return x;
    }

  private:
    std::vector<Coordinates> rows_;
    std::vector<int> order_;
};

}  // namespace

StiffStepper::StiffStepper(const Tape& slopes, const Setup& setup)
    : count_(static_cast<int>(slopes.outputs.size())), slopes_(slopes, setup), jacobian_(jacobian_of(slopes), setup) {}

std::vector<Coordinates> StiffStepper::changes_over(int steps, const Coordinates& start, double time, double dt,
                                                    std::span<const double> jacobian) {
    const double h = dt / steps;
    const Factored matrix(jacobian, count_, h);
    std::vector<Coordinates> changes;
    Coordinates state = start, right{};
    for (int taken = 0; taken <= steps; ++taken) {
        const std::span<const double> slope = slopes_(state, time + taken * h);
        for (int i = 0; i < count_; ++i) right[i] = h * (slope[i] + h * jacobian[count_ * count_ + i]);
        std::ranges::transform(state, changes.emplace_back(matrix.solved(right)), state.begin(), std::plus{});
    }
    return changes;
}

void StiffStepper::step(Coordinates& state, double time, double dt, Coordinates& errors) {
    constexpr int order = 6;
    const std::span<const double> jacobian = jacobian_(state, time);
    std::array<Coordinates, order> table{};  // Neville's scheme; the first is the best so far
    std::vector<Coordinates> changes;
    for (int row = 0; row < order; ++row) {
        changes = changes_over(row + 2, state, time, dt, jacobian);
        for (const Coordinates& change : std::span(changes).first(row + 2))
            std::ranges::transform(table.at(row), change, table.at(row).begin(), std::plus{});
        for (int earlier = row - 1; earlier >= 0; --earlier) {
            for (int i = 0; i < count_; ++i) {
                errors[i] = (table.at(earlier + 1)[i] - table.at(earlier)[i]) * (earlier + 2) / (row - earlier);
                table.at(earlier)[i] = table.at(earlier + 1)[i] + errors[i];
            }
        }
    }

    // The scheme never looks at the step's last part, and would miss a jump there. A fourth difference shows it.
    const std::span last = std::span(changes).last(5);
    for (int i = 0; i < count_; ++i) {
        state[i] += table[0][i];
        errors[i] = std::fabs(errors[i]) +
                    1e-3 * std::fabs(last[0][i] - 4 * last[1][i] + 6 * last[2][i] - 4 * last[3][i] + last[4][i]);
    }
}

}  // namespace pendula
