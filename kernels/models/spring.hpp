// Two point pendulums side by side, joined by a spring that feels their horizontal displacements.
//
//     T = Σ m l² ω²/2        V = −Σ m g l cos θ + k (l1 sin θ1 − l2 sin θ2)²/2
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "kernels/models/quantities.hpp"
#include "kernels/models/single.hpp"
#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

// The spring's extension, in units of l1.
template <class Real, class Number>
HOST_DEVICE Number spring_stretch(const Real& length_ratio, const std::array<Arm<Number>, 2>& arms) {
    return neg_mul_add(length_ratio, sine(arms[1].direction), sine(arms[0].direction));
}

template <class Real>
struct SpringEnergy {
    SingleEnergy<Real> left, right;
    Real half_stiffness, length_ratio;

    template <class Number>
    HOST_DEVICE Number operator()(const std::array<Arm<Number>, 2>& arms) const {
        return mul_add(half_stiffness, square(spring_stretch(length_ratio, arms)),
                       left(std::array{arms[0]}) + right(std::array{arms[1]}));
    }

    HOST_DEVICE void rescale_time(Real ratio) {
        left.rescale_time(ratio);
        right.rescale_time(ratio);
    }
};

template <class RealType>
struct SpringPendulums {
    using Real = RealType;
    template <class Number>
    using State = std::array<Arm<Number>, 2>;
    using Energy = SpringEnergy<Real>;

    static constexpr Layout layout() { return {.arms = 2}; }
    static constexpr Traits traits{.keeps_energy = true, .has_mirror = true, .has_step_rule = true};

    static constexpr int stiffness = slot::first_own;
    static constexpr std::array parameters{quantity::m1,
                                           quantity::m2,
                                           quantity::l1,
                                           quantity::l2,
                                           quantity::g,
                                           quantity::damping,
                                           Quantity{stiffness,
                                                    "stiffness",
                                                    "Stiffness",
                                                    "N/m",
                                                    {.mass = 1, .time = -2},
                                                    "0.5",
                                                    0,
                                                    {10, 20, 1},
                                                    "spring: its constant k"}};
    static constexpr std::array links{Link{LinkKind::bob_on_rod, own_pivot, 0, slot::l1, slot::m1},
                                      Link{LinkKind::bob_on_rod, own_pivot, 1, slot::l2, slot::m2},
                                      Link{LinkKind::spring, 0, 1}};
    static constexpr std::array variants{
        ModelInfo{"spring", "two pendulums side by side, joined by a spring", parameters, links}};

    Real gravity1, gravity2;  // acceleration per sine
    Real pull1, pull2;        // acceleration per stretch and cosine
    Real length_ratio;        // l2 / l1

    template <class Number>
    HOST_DEVICE std::array<Number, 2> accelerations(const State<Number>& arms) const {
        const auto& [left, right] = arms;
        Number stretch = spring_stretch(length_ratio, arms);
        return {neg_mul_add(pull1 * stretch, cosine(left.direction), gravity1 * sine(left.direction)),
                mul_add(pull2 * stretch, cosine(right.direction), gravity2 * sine(right.direction))};
    }

    HOST_DEVICE Real normaliser(std::size_t /*arm*/) const { return Real(normaliser_for(1.0)); }

    HOST_DEVICE void rescale_time(Real ratio) {
        gravity1 = gravity1 * square(ratio);
        gravity2 = gravity2 * square(ratio);
        pull1 = pull1 * square(ratio);
        pull2 = pull2 * square(ratio);
    }

    template <class Number>
    struct Builder {
        const BasicSetup<Number>& setup;
        Number unit;
        SpringEnergy<Number> in_joules;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit)
            : setup(setup),
              unit(unit),
              in_joules{
                  {setup[slot::m1] * square(setup[slot::l1]) / 2, setup[slot::m1] * setup[slot::g] * setup[slot::l1]},
                  {setup[slot::m2] * square(setup[slot::l2]) / 2, setup[slot::m2] * setup[slot::g] * setup[slot::l2]},
                  setup[stiffness] * square(setup[slot::l1]) / 2,
                  setup[slot::l2] / setup[slot::l1]} {}

        HOST_DEVICE SpringPendulums model() const {
            const Number gravity = -square(unit) * setup[slot::g];
            const Number pull = square(unit) * setup[stiffness];
            return {Real(gravity / setup[slot::l1]), Real(gravity / setup[slot::l2]), Real(pull / setup[slot::m1]),
                    Real(pull / (setup[slot::m2] * in_joules.length_ratio)), Real(in_joules.length_ratio)};
        }

        HOST_DEVICE State<Real> start() const { return arms_at<SpringPendulums, Real>(setup, unit); }

        HOST_DEVICE Energy energy(Number joules) const {
            const auto scaled = [&](const SingleEnergy<Number>& arm) {
                return SingleEnergy<Real>{Real(arm.half_inertia / (joules * square(unit))), Real(arm.weight / joules)};
            };
            return {scaled(in_joules.left), scaled(in_joules.right), Real(in_joules.half_stiffness / joules),
                    Real(in_joules.length_ratio)};
        }

        HOST_DEVICE Number start_energy() const {
            return in_joules(arms_at<SpringPendulums, Number>(setup, Number(1)));
        }

        // Gravity's range plus the spring's, though the two peak at different angles.
        HOST_DEVICE Number potential_range() const {
            return 2 * (in_joules.left.weight + in_joules.right.weight) +
                   setup[stiffness] * square(setup[slot::l1] + setup[slot::l2]) / 2;
        }

        // With one arm upright and the other hanging, the spring is slack.
        HOST_DEVICE Number barrier(std::size_t arm) const {
            const Number difference = in_joules.left.weight - in_joules.right.weight;
            return arm == 0 ? difference : -difference;
        }
    };

    static ModelScales scales(const Setup& setup) {
        const Builder<double> builder(setup, 1);
        const auto& [left, right, half_stiffness, length_ratio] = builder.in_joules;
        const double energy = builder.potential_range() + left.half_inertia * square(setup[layout().omega(0)]) +
                              right.half_inertia * square(setup[layout().omega(1)]);
        return {.fastest_rate = 1.5 * std::sqrt(energy / left.half_inertia + energy / right.half_inertia),
                .conditioning = 1,
                .energy = energy,
                .potential_range = builder.potential_range(),
                .fits_f32 = is_moderate(square(length_ratio)) && is_moderate(setup[slot::m2] / setup[slot::m1])};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
