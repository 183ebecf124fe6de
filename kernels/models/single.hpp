// One point mass on a weightless rod. It is the shortest example of a model; kernels/concepts.hpp lists the parts.
//
//     T = m l² ω²/2        V = −m g l cos θ
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "kernels/models/quantities.hpp"
#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Real>
struct SingleEnergy {
    Real half_inertia, weight;

    template <class Number>
    HOST_DEVICE Number operator()(const std::array<Arm<Number>, 1>& arms) const {
        return neg_mul_add(weight, cosine(arms[0].direction), half_inertia * square(arms[0].rate));
    }

    HOST_DEVICE void rescale_time(Real ratio) { half_inertia = half_inertia / square(ratio); }
};

template <class RealType>
struct SinglePendulum {
    using Real = RealType;
    template <class Number>
    using State = std::array<Arm<Number>, 1>;
    using Energy = SingleEnergy<Real>;

    static constexpr Layout layout() { return {.arms = 1}; }
    static constexpr Traits traits{.keeps_energy = true, .has_mirror = true, .has_step_rule = true};
    static constexpr std::array parameters{quantity::m1, quantity::l1, quantity::g, quantity::damping};
    static constexpr std::array links{Link{LinkKind::bob_on_rod, own_pivot, 0, slot::l1, slot::m1}};
    static constexpr std::array variants{ModelInfo{.name = "single",
                                                   .description = "one mass on a weightless rod",
                                                   .parameters = parameters,
                                                   .links = links,
                                                   .default_axes = "theta1,omega1",
                                                   .settings = "small-angle"}};

    Real gravity;  // acceleration per sine

    template <class Number>
    HOST_DEVICE std::array<Number, 1> accelerations(const State<Number>& arms) const {
        return {gravity * sine(arms[0].direction)};
    }

    HOST_DEVICE Real normaliser(std::size_t /*arm*/) const { return Real(normaliser_for(1.0)); }
    HOST_DEVICE void rescale_time(Real ratio) { gravity = gravity * square(ratio); }

    template <class Number>
    struct Builder {
        const BasicSetup<Number>& setup;
        Number unit;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit) : setup(setup), unit(unit) {}

        HOST_DEVICE SinglePendulum model() const { return {Real(-square(unit) * setup[slot::g] / setup[slot::l1])}; }
        HOST_DEVICE State<Real> start() const { return arms_at<SinglePendulum, Real>(setup, unit); }

        HOST_DEVICE Energy energy(Number joules) const {
            return {Real(half_inertia() / (joules * square(unit))), Real(weight() / joules)};
        }

        HOST_DEVICE Number start_energy() const {
            return SingleEnergy<Number>{half_inertia(), weight()}(arms_at<SinglePendulum, Number>(setup, Number(1)));
        }

        HOST_DEVICE Number potential_range() const { return 2 * weight(); }
        HOST_DEVICE Number barrier(std::size_t /*arm*/) const { return weight(); }

        HOST_DEVICE Number half_inertia() const { return setup[slot::m1] * square(setup[slot::l1]) / 2; }
        HOST_DEVICE Number weight() const { return setup[slot::m1] * setup[slot::g] * setup[slot::l1]; }
    };

    static ModelScales scales(const Setup& setup) {
        const Builder<double> builder(setup, 1);
        const double energy = builder.potential_range() + builder.half_inertia() * square(setup[layout().omega(0)]);
        // Two arms seldom near the speed that their energy allows, but one reaches it in every swing. Hence the 2.
        return {.fastest_rate = 2 * std::sqrt(energy / builder.half_inertia()),
                .conditioning = 1,
                .energy = energy,
                .potential_range = builder.potential_range(),
                .fits_f32 = true};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
