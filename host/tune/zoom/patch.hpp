// A Chebyshev grid of precise nodes over a window, and one more in its corner, where interpolation errs the most.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "host/base/precise.hpp"
#include "host/base/threads.hpp"
#include "host/tune/zoom/node.hpp"
#include "kernels/interface/prefix.hpp"
#include "kernels/numbers/logarithm.hpp"

namespace pendula {

// The pendulum at a position in the window, each coordinate from −1 to 1.
using SpecAt = std::function<FlowSpec(double across, double up)>;

// A surface through values at the grid's nodes, and by how much it misses the value in the corner.
struct Fit {
    Surface surface{};
    double range = 0;  // of the values
    double error = 0;
};

template <class Number>
class Patch {
  public:
    Patch(int order, const SpecAt& spec_at, Pace pace) : order_(order) {
        const auto root = [order](int index) { return (Precise(90.0 * (2 * index + 1)) / order).direction().cos; };
        for (int index = 0; index <= order * order; ++index) {
            const bool is_corner = index == order * order;
            const double across = is_corner ? 1 : root(index % order);
            const double up = is_corner ? 1 : root(index / order);
            points_.emplace_back(across, up);
            nodes.emplace_back(spec_at(across, up), pace);
        }
    }

    void advance(double time, double tolerance) {
        constexpr int grain = std::is_same_v<Number, Double> ? 32 : 2;  // nodes that are worth a thread
        parallel_for(std::ssize(nodes), grain, [&](int node) { nodes[node].advance(time, tolerance); });
    }

    // `value_at(i)` belongs to node i. Only differences between nodes are rounded to double.
    template <class ValueAt>
    Fit fit(const ValueAt& value_at) const {
        const auto base = value_at(0);
        Fit result;
        double lowest = 0;
        double highest = 0;
        for (int row = 0; row < order_; ++row) {
            std::array<double, surface_order> along_row{};
            for (int index = row * order_; index < (row + 1) * order_; ++index) {
                const auto difference = double(value_at(index) - base);
                lowest = std::min(lowest, difference);
                highest = std::max(highest, difference);
                for (int i = 0; i < order_; ++i) along_row[i] += difference * points_[index].across()[i];
            }
            for (int j = 0; j < order_; ++j) {
                const double weight = points_[row * order_].up()[j] * (j == 0 ? 1 : 2) / square(order_);
                for (int i = 0; i < order_; ++i) result.surface[j][i] += along_row[i] * weight * (i == 0 ? 1 : 2);
            }
        }
        result.range = highest - lowest;
        result.error = std::fabs(points_.back().on(result.surface) - double(value_at(order_ * order_) - base));
        result.surface[0][0] += double(base);
        return result;
    }

    Fit fit_number(std::size_t index) const {
        return fit([&](int node) { return nodes[node].state[index]; });
    }

    void set_states(const std::vector<Surface>& surfaces) {
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            for (std::size_t i = 0; i < surfaces.size(); ++i) nodes[node].state[i] = points_[node].on(surfaces[i]);
        }
    }

    std::vector<Node<Number>> nodes;  // row by row; the corner is last

  private:
    int order_;
    std::vector<WindowPoint> points_;
};

// The length of a node's tangent, over radians and radians per second; 0 without one.
template <class Number>
double tangent_norm(const Node<Number>& node, double unit) {
    double sum = 0;
    for (std::size_t i = 0; i < node.size(); ++i) {
        const Role role = node.flow().roles[i];
        if (is_change(role)) sum += square(double(node.state[i]) / (is_rate(role) ? unit : 1));
    }
    return std::sqrt(sum);
}

template <class Number>
void scale_tangent(Node<Number>& node, double factor) {
    for (std::size_t i = 0; i < node.size(); ++i) {
        if (is_change(node.flow().roles[i])) node.state[i] = node.state[i] * factor;
    }
}

}  // namespace pendula
