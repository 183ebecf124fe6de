// The planar double pendulum, with point masses or rigid arms. docs/physics.md derives the equations.
//
//     T = A ω1²/2 + B ω2²/2 + K ω1 ω2 cos(θ1 − θ2)        V = −G1 cos θ1 − G2 cos θ2
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/models/quantities.hpp"
#include "kernels/state/arm.hpp"
#include "kernels/state/mass_matrix.hpp"

namespace pendula {

namespace slot {
enum : int { com1 = first_own, com2, inertia1, inertia2 };  // NOLINT(performance-enum-size)
}

inline namespace PENDULA_TARGET {

enum class ArmShape : std::uint8_t {
    point_mass,
    described,  // by its slots; as a uniform rod where those are automatic
    uniform_rod,
};

// The constants of the Lagrangian, in SI units.
template <class Number>
struct DoubleLagrangian {
    Number a, b, k, g1, g2;
    Number least_determinant;  // A B − K²

    HOST_DEVICE DoubleLagrangian(const BasicSetup<Number>& setup, ArmShape shape) {
        const bool rods = shape != ArmShape::point_mass;
        const Number com_share(rods ? 0.5 : 1.0);
        const Number inertia_share = rods ? Number(1) / 12 : Number(0);
        const auto given_or = [&](int slot, const Number& from_shape) {
            return shape != ArmShape::described || setup[slot] < 0 ? from_shape : setup[slot];
        };
        const Number m1 = setup[slot::m1], m2 = setup[slot::m2], l1 = setup[slot::l1], l2 = setup[slot::l2];
        const Number com1 = given_or(slot::com1, com_share * l1);
        const Number com2 = given_or(slot::com2, com_share * l2);
        const Number inertia1 = given_or(slot::inertia1, inertia_share * m1 * square(l1));
        const Number inertia2 = given_or(slot::inertia2, inertia_share * m2 * square(l2));

        const Number inner_alone = m1 * square(com1) + inertia1;
        const Number outer_at_joint = m2 * square(l1);
        a = inner_alone + outer_at_joint;
        b = m2 * square(com2) + inertia2;
        k = m2 * l1 * com2;
        g1 = (m1 * com1 + m2 * l1) * setup[slot::g];
        g2 = m2 * com2 * setup[slot::g];
        least_determinant = inner_alone * b + outer_at_joint * inertia2;  // nothing cancels under a heavy tip
    }

    // In 1/s, under friction at the joints: the trace of M⁻¹ times its matrix, where that is largest.
    double fastest_decay(double k1, double k2) const {
        return k1 + k2 > 0 ? (k1 * b + k2 * (a + b + 2 * k)) / least_determinant : 0;
    }

    // For arms that start at these angular speeds, in rad/s.
    ModelScales scales(double speed1, double speed2) const {
        const double range = 2 * (g1 + g2);
        const double energy = range + a * square(speed1) / 2 + b * square(speed2) / 2 + std::fabs(k * speed1 * speed2);
        return {.fastest_rate = std::sqrt(2 * energy * (a + b + 2 * k) / least_determinant),
                .conditioning = std::sqrt(least_determinant / (a * b)),
                .energy = energy,
                .potential_range = range,
                .fits_f32 = is_moderate(square(k / b)) && is_moderate(least_determinant / square(b))};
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

// The torques of Rayleigh's dissipation k1 ω1²/2 + k2 (ω2 − ω1)²/2, divided by B.
template <class Real>
struct JointFriction {
    Real k1, k2;

    template <class Number>
    HOST_DEVICE std::array<Number, 2> added_to(const std::array<Number, 2>& torques,
                                               const std::array<Arm<Number>, 2>& arms) const {
        Number slip = arms[1].rate - arms[0].rate;
        return {mul_add(k2, slip, neg_mul_add(k1, arms[0].rate, torques[0])), neg_mul_add(k2, slip, torques[1])};
    }

    HOST_DEVICE void rescale_time(Real ratio) {
        k1 = k1 * ratio;
        k2 = k2 * ratio;
    }
};

// The equations of motion, divided by B. The inner arm's radius is K/B and the outer's is 1, so that the difference of
// their directions is the coupling (K/B)(cos Δ, sin Δ) with no further multiplication.
template <class RealType>
struct DoublePendulum {
    using Real = RealType;
    template <class Number>
    using State = std::array<Arm<Number>, 2>;
    using Energy = DoubleEnergy<Real>;
    using Friction = JointFriction<Real>;

    static constexpr Layout layout() { return {.arms = 2}; }
    static constexpr Traits traits{.keeps_energy = true,
                                   .has_mirror = true,
                                   .has_step_rule = true,
                                   .stretches_steps = true,
                                   .interleaved_numbers = 21};

    // clang-format off
    static constexpr std::array point_parameters{
        quantity::m1, quantity::m2, quantity::l1, quantity::l2, quantity::g, quantity::damping,
        quantity::friction1, quantity::friction2};
    static constexpr std::array compound_parameters{
        quantity::m1, quantity::m2, quantity::l1, quantity::l2, quantity::g, quantity::damping,
        quantity::friction1, quantity::friction2,
        Quantity{slot::com1, "com1", "com₁", "m", {.length = 1}, "auto", 0, {0.55, 0.9, 0.5},
                 "compound: inner centre of mass, from its pivot; auto is l1/2"},
        Quantity{slot::com2, "com2", "com₂", "m", {.length = 1}, "auto", tiny, {0.55, 0.9, 0.5},
                 "compound: outer centre of mass, from its pivot; auto is l2/2"},
        Quantity{slot::inertia1, "inertia1", "Inertia₁", "kg m²", {.length = 2, .mass = 1}, "auto", 0, {0.26, 0.48, 0.1},
                 "compound: inner inertia about its centre of mass; auto is m1 l1²/12"},
        Quantity{slot::inertia2, "inertia2", "Inertia₂", "kg m²", {.length = 2, .mass = 1}, "auto", 0, {0.26, 0.48, 0.1},
                 "compound: outer inertia about its centre of mass; auto is m2 l2²/12"}};
    // clang-format on
    static constexpr std::array bobs{Link{LinkKind::bob_on_rod, own_pivot, 0, slot::l1, slot::m1},
                                     Link{LinkKind::bob_on_rod, 0, 1, slot::l2, slot::m2}};
    static constexpr std::array rods{Link{LinkKind::rigid_rod, own_pivot, 0, slot::l1, slot::m1},
                                     Link{LinkKind::rigid_rod, 0, 1, slot::l2, slot::m2}};
    static constexpr std::array variants{
        ModelInfo{"point", "masses at the ends of weightless rods", point_parameters, bobs},
        ModelInfo{"compound", "rigid arms: uniform rods unless described further", compound_parameters, rods}};

    Real least_determinant;
    Real gravity1, gravity2;  // torque per sine of each direction
    Real inner_normaliser;

    // With a `Friction` or without.
    template <class Number, class... AnyFriction>
    HOST_DEVICE std::array<Number, 2> accelerations(const State<Number>& arms, const AnyFriction&... friction) const {
        const auto& [inner, outer] = arms;
        Direction<Number> bend = inner.direction - outer.direction;
        Number sin_bend = sine(bend);
        Real determinant = mul_add(value_of(sin_bend), value_of(sin_bend), least_determinant);
        MassMatrix<Number, Real> mass{cosine(bend), reciprocal(determinant)};
        std::array<Number, 2> torques{neg_mul_add(sin_bend, square(outer.rate), gravity1 * sine(inner.direction)),
                                      mul_add(sin_bend, square(inner.rate), gravity2 * sine(outer.direction))};
        ((torques = friction.added_to(torques, arms)), ...);
        return solve(mass, torques[0], torques[1]);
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
        Number inner_radius;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit)
            : setup(setup),
              unit(unit),
              lagrangian(setup, setup[slot::variant] == 0 ? ArmShape::point_mass : ArmShape::described),
              inner_radius(lagrangian.k / lagrangian.b) {}

        HOST_DEVICE DoublePendulum model() const {
            return {Real(lagrangian.least_determinant / square(lagrangian.b)),
                    Real(-square(unit) * lagrangian.g1 / lagrangian.k),
                    Real(-square(unit) * lagrangian.g2 / lagrangian.b), Real(normaliser_for(inner_radius))};
        }

        HOST_DEVICE Friction friction() const {
            return {Real(unit * setup[slot::friction1] / lagrangian.b),
                    Real(unit * setup[slot::friction2] / lagrangian.b)};
        }

        HOST_DEVICE State<Real> start() const {
            const auto [theta, phi, omega, phidot] = start_of(setup, layout(), 0);
            return {Arm<Real>{{Real(inner_radius * theta.x), Real(inner_radius * theta.y)}, Real(unit * omega)},
                    arm_at<Real>(start_of(setup, layout(), 1), unit)};
        }

        // Measures a state's energy in units of `joules`.
        HOST_DEVICE Energy energy(Number joules) const {
            const Number kinetic = 1 / (joules * square(unit));
            return {Real(kinetic * lagrangian.a / 2), Real(kinetic * lagrangian.b / 2), Real(kinetic * lagrangian.b),
                    Real(lagrangian.g1 / (joules * inner_radius)), Real(lagrangian.g2 / joules)};
        }

        // In joules, as are the next three.
        HOST_DEVICE Number start_energy() const {
            const DoubleEnergy<Number> energy{lagrangian.a / 2, lagrangian.b / 2, lagrangian.k, lagrangian.g1,
                                              lagrangian.g2};
            return energy(arms_at<DoublePendulum, Number>(setup, Number(1)));
        }

        HOST_DEVICE Number energy_above_rest() const { return start_energy() + potential_range() / 2; }

        HOST_DEVICE Number potential_range() const { return 2 * (lagrangian.g1 + lagrangian.g2); }

        // The least energy with which an arm can stand upright: the other one hangs.
        HOST_DEVICE Number barrier(std::size_t arm) const {
            return arm == 0 ? lagrangian.g1 - lagrangian.g2 : lagrangian.g2 - lagrangian.g1;
        }
    };

    static ModelScales scales(const Setup& setup) {
        const DoubleLagrangian<double> lagrangian = Builder<double>(setup, 1).lagrangian;
        ModelScales scales = lagrangian.scales(setup[layout().omega(0)], setup[layout().omega(1)]);
        scales.fastest_rate += lagrangian.fastest_decay(setup[slot::friction1], setup[slot::friction2]);
        return scales;
    }
};

}  // namespace PENDULA_TARGET
}  // namespace pendula
