// The planar double pendulum, with point masses or rigid arms. docs/physics.md derives the equations.
//
//     T = A ω1²/2 + B ω2²/2 + K ω1 ω2 cos(θ1 − θ2)        V = −G1 cos θ1 − G2 cos θ2
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/state/arm.hpp"
#include "kernels/state/mass_matrix.hpp"

namespace pendula::inline PENDULA_TARGET {

// The constants of the Lagrangian, in SI units.
template <class Number>
struct DoubleLagrangian {
    Number a, b, k, g1, g2;
    Number least_determinant;  // A B − K²

    HOST_DEVICE explicit DoubleLagrangian(const BasicSetup<Number>& setup) {
        const bool rods = Number(0) < setup.uniform_rods;
        const Number com_share(rods ? 0.5 : 1.0);
        const Number inertia_share = rods ? Number(1) / 12 : Number(0);
        const Number com1 = setup.com1 < 0 ? com_share * setup.l1 : setup.com1;
        const Number com2 = setup.com2 < 0 ? com_share * setup.l2 : setup.com2;
        const Number inertia1 = setup.inertia1 < 0 ? inertia_share * setup.m1 * square(setup.l1) : setup.inertia1;
        const Number inertia2 = setup.inertia2 < 0 ? inertia_share * setup.m2 * square(setup.l2) : setup.inertia2;

        const Number inner_alone = setup.m1 * square(com1) + inertia1;
        const Number outer_at_joint = setup.m2 * square(setup.l1);
        a = inner_alone + outer_at_joint;
        b = setup.m2 * square(com2) + inertia2;
        k = setup.m2 * setup.l1 * com2;
        g1 = (setup.m1 * com1 + setup.m2 * setup.l1) * setup.g;
        g2 = setup.m2 * com2 * setup.g;
        least_determinant = inner_alone * b + outer_at_joint * inertia2;  // nothing cancels under a heavy tip
    }
};

// T + V of two arms, in the units that its coefficients were given.
template <class Real>
struct DoubleEnergy {
    Real half_a, half_b, k, g1, g2;

    template <class Number>
    HOST_DEVICE Number operator()(const std::array<Arm<Number>, 2>& arms) const {
        const auto& [inner, outer] = arms;
        Number coupled = k * cosine(inner.direction - outer.direction);
        Number kinetic =
            mul_add(mul_add(coupled, outer.rate, half_a * inner.rate), inner.rate, half_b * square(outer.rate));
        return neg_mul_add(g1, cosine(inner.direction), neg_mul_add(g2, cosine(outer.direction), kinetic));
    }

    HOST_DEVICE void rescale_time(Real ratio) {
        half_a = half_a / square(ratio);
        half_b = half_b / square(ratio);
        k = k / square(ratio);
    }
};

// The equations of motion, divided by B. The inner arm's reach is K/B and the outer's is 1, so that the difference of
// their directions is the coupling (K/B)(cos Δ, sin Δ) with no further multiplication.
template <class RealType>
struct DoublePendulum {
    using Real = RealType;
    template <class Number>
    using State = std::array<Arm<Number>, 2>;
    using Energy = DoubleEnergy<Real>;

    static constexpr std::array variants{
        ModelInfo{"point", "masses at the ends of weightless rods",
                  "theta1 theta2 omega1 omega2 m1 m2 l1 l2 g damping"},
        ModelInfo{.name = "compound",
                  .description = "rigid arms: uniform rods unless described further",
                  .parameters = "theta1 theta2 omega1 omega2 m1 m2 l1 l2 g damping com1 com2 inertia1 inertia2",
                  .uniform_rods = true}};

    Real least_determinant;
    Real gravity1, gravity2;  // torque per sine of each direction
    Real inner_normaliser;

    template <class Number>
    HOST_DEVICE std::array<Number, 2> accelerations(const State<Number>& arms) const {
        const auto& [inner, outer] = arms;
        Direction<Number> bend = inner.direction - outer.direction;
        Number sin_bend = sine(bend);
        Real determinant = mul_add(value_of(sin_bend), value_of(sin_bend), least_determinant);
        return solve(MassMatrix<Number, Real>{cosine(bend), reciprocal(determinant)},
                     neg_mul_add(sin_bend, square(outer.rate), gravity1 * sine(inner.direction)),
                     mul_add(sin_bend, square(inner.rate), gravity2 * sine(outer.direction)));
    }

    HOST_DEVICE Real normaliser(std::size_t arm) const {
        return arm == 0 ? inner_normaliser : Real(normaliser_for(1.0));
    }

    HOST_DEVICE void rescale_time(Real ratio) {
        gravity1 = gravity1 * square(ratio);
        gravity2 = gravity2 * square(ratio);
    }

    // Turns a setup into the kernels' units. `unit` is half a step, in seconds.
    template <class Number>
    struct Builder {
        const BasicSetup<Number>& setup;
        Number unit;
        DoubleLagrangian<Number> lagrangian;
        Number inner_reach;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit)
            : setup(setup), unit(unit), lagrangian(setup), inner_reach(lagrangian.k / lagrangian.b) {}

        HOST_DEVICE DoublePendulum model() const {
            return {Real(lagrangian.least_determinant / square(lagrangian.b)),
                    Real(-square(unit) * lagrangian.g1 / lagrangian.k),
                    Real(-square(unit) * lagrangian.g2 / lagrangian.b), Real(normaliser_for(inner_reach))};
        }

        HOST_DEVICE State<Real> start() const {
            return {
                Arm<Real>{{Real(inner_reach * setup.cos1), Real(inner_reach * setup.sin1)}, Real(unit * setup.omega1)},
                arm_at<Real>(start_of(setup, 1), unit)};
        }

        // Measures a state's energy in units of `joules`.
        HOST_DEVICE Energy energy(Number joules) const {
            const Number kinetic = 1 / (joules * square(unit));
            return {Real(kinetic * lagrangian.a / 2), Real(kinetic * lagrangian.b / 2), Real(kinetic * lagrangian.b),
                    Real(lagrangian.g1 / (joules * inner_reach)), Real(lagrangian.g2 / joules)};
        }

        // In joules, as are the next two.
        HOST_DEVICE Number start_energy() const {
            const DoubleEnergy<Number> energy{lagrangian.a / 2, lagrangian.b / 2, lagrangian.k, lagrangian.g1,
                                              lagrangian.g2};
            return energy(arms_at<Number, 2>(setup, Number(1)));
        }

        HOST_DEVICE Number potential_range() const { return 2 * (lagrangian.g1 + lagrangian.g2); }

        // The least energy with which an arm can stand upright: the other one hangs.
        HOST_DEVICE Number barrier(std::size_t arm) const {
            return arm == 0 ? lagrangian.g1 - lagrangian.g2 : lagrangian.g2 - lagrangian.g1;
        }
    };

    static ModelScales scales(const Setup& setup) {
        const auto [a, b, k, g1, g2, least_determinant] = DoubleLagrangian<double>(setup);
        const double range = 2 * (g1 + g2);
        const double energy = range + a * square(setup.omega1) / 2 + b * square(setup.omega2) / 2 +
                              std::fabs(k * setup.omega1 * setup.omega2);
        return {.fastest_rate = std::sqrt(2 * energy * (a + b + 2 * k) / least_determinant),
                .conditioning = std::sqrt(least_determinant / (a * b)),
                .energy = energy,
                .potential_range = range,
                .fits_f32 = is_moderate(square(k / b)) && is_moderate(least_determinant / square(b))};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
