// One pendulum integrated far more precisely than RK4 could: Gragg's midpoint rule, extrapolated to a zero step
// (Bulirsch–Stoer), at whatever order the tolerance needs.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/single/flow.hpp"

namespace pendula {

// The time scales of a pendulum, in the unit of its flow.
struct Pace {
    double stride;        // the longest step; no arm turns much over half a radian in it
    double typical_rate;  // a change of a rate by this much counts as one radian
};

// A double keeps a spread of this many radians to seven digits; below it, nodes need double-doubles.
inline constexpr double least_spread_for_double = 3e-7;

template <class Number>
class Node {
  public:
    using State = boost::container::small_vector<Number, 24>;  // enough for any built-in model

    Node(const FlowSpec& spec, Pace pace) : flow_(make_flow<Number>(spec)), pace_(pace), weights_(size()) {
        state.assign(flow_->start.begin(), flow_->start.end());
        for (std::size_t i = 0; i < size(); ++i) {
            const Role role = flow_->roles[i];
            weights_[i] = is_change(role) ? 0 : 1 / (is_rate(role) ? pace.typical_rate : flow_->radii[i]);
        }
    }

    std::size_t size() const { return flow_->roles.size(); }
    const Flow<Number>& flow() const { return *flow_; }

    // Radians per unit of one of the numbers; 0 for those of a tangent.
    double weight(std::size_t index) const { return weights_[index]; }

    // Moves on, or back, by any time. `tolerance` is the error allowed in a stride, in radians.
    void advance(double time, double tolerance) {
        const int pieces = static_cast<int>(std::ceil(std::fabs(time) / pace_.stride));
        for (int piece = 0; piece < pieces; ++piece) leap(Number(time) / pieces, std::max(tolerance, rounding));
    }

    State state{};

  private:
    static constexpr bool is_double = std::is_same_v<Number, Double>;
    static constexpr double rounding = is_double ? 6e-15 : 1e-28;  // with its growth in the extrapolation
    static constexpr int most_rows = is_double ? 8 : 14;

    // NOLINTNEXTLINE(misc-no-recursion): halves the time until the series converges
    void leap(const Number& time, double tolerance) {
        State first_slope(size());
        flow_->slope(state.data(), first_slope.data());
        // A typed system's numbers may far outgrow their usual size, and their rounding with them.
        double allowance = 1;
        for (std::size_t i = 0; i < size(); ++i)
            allowance = std::max(allowance, std::fabs(double(state[i])) * weights_[i] / 100);

        std::array<State, most_rows> table;  // the latest row of Neville's scheme
        for (int row = 0; row < most_rows; ++row) {
            State estimate = midpoint_rule(time, 2 * (row + 1), first_slope);
            double error = 0;
            for (int column = 0; column < row; ++column) {
                const double coarser = square(row - column);
                const Number factor = Number(coarser) / (square(row + 1) - coarser);
                error = 0;
                for (std::size_t i = 0; i < size(); ++i) {
                    const Number correction = factor * (estimate[i] - table[column][i]);
                    table[column][i] = estimate[i];
                    estimate[i] = estimate[i] + correction;
                    error = std::max(error, std::fabs(double(correction)) * weights_[i]);
                }
            }
            table[row] = estimate;
            if (row >= 3 && error <= tolerance * allowance) {
                state = estimate;
                return;
            }
        }
        leap(time / 2, 2 * tolerance);
        leap(time / 2, 2 * tolerance);
    }

    State midpoint_rule(const Number& time, int steps, const State& first_slope) const {
        const Number step = time / steps;
        const Number double_step = step + step;
        std::array<State, 2> points{state, state};  // the even and the odd ones
        State slope(size());
        for (std::size_t i = 0; i < size(); ++i) points[1][i] = mul_add(step, first_slope[i], state[i]);
        for (int taken = 1; taken < steps; ++taken) {
            flow_->slope(points[taken % 2].data(), slope.data());
            State& next = points[1 - taken % 2];
            for (std::size_t i = 0; i < size(); ++i) next[i] = mul_add(double_step, slope[i], next[i]);
        }
        return points[0];
    }

    std::shared_ptr<const Flow<Number>> flow_;
    Pace pace_;
    boost::container::small_vector<double, 24> weights_;
};

}  // namespace pendula
