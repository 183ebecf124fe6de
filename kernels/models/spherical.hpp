// Two thin uniform rods, free in 3-D. With u the rods' unit vectors and v their rates, and the constants of the
// planar double pendulum:
//
//     T = A v1²/2 + B v2²/2 + K v1·v2        V = G1 u1.y + G2 u2.y
//
// A tension along each rod keeps its length. docs/physics.md solves for the two.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "kernels/models/double_pendulum.hpp"
#include "kernels/models/quantities.hpp"
#include "kernels/state/rod.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Real>
struct SphericalEnergy : DoubleEnergy<Real> {
    template <class Number>
    HOST_DEVICE Number operator()(const std::array<Rod<Number>, 2>& rods) const {
        const auto& [inner, outer] = rods;
        Number kinetic =
            mul_add(this->half_a, dot(inner.rate, inner.rate),
                    mul_add(this->half_b, dot(outer.rate, outer.rate), this->k * dot(inner.rate, outer.rate)));
        return mul_add(this->g1, inner.direction.y, mul_add(this->g2, outer.direction.y, kinetic));
    }
};

template <class RealType>
struct SphericalPendulum {
    using Real = RealType;
    template <class Number>
    using State = std::array<Rod<Number>, 2>;
    using Energy = SphericalEnergy<Real>;

    static constexpr Layout layout() { return {.arms = 2, .is_planar = false}; }
    static constexpr Traits traits{.keeps_energy = true,
                                   .has_mirror = true,
                                   .has_step_rule = true,
                                   .stretches_steps = true,
                                   .interleaved_numbers = 26};
    static constexpr std::array variants{
        ModelInfo{.name = "spherical",
                  .description = "two uniform rods, free in 3-D",
                  .parameters = DoublePendulum<double>::point_parameters,
                  .links = DoublePendulum<double>::rods,
                  .default_tangent = "all"}};  // along θ1 alone it would never leave the plane of a planar start

    Real a_over_b, k_over_a, k_over_b;
    Real fall1, fall2;  // the upward acceleration that each vector would have without the tensions

    template <class Number>
    HOST_DEVICE std::array<Vector<Number>, 2> accelerations(const State<Number>& rods) const {
        const auto& [inner, outer] = rods;
        Number coupling = (Real(0) - k_over_b) * dot(inner.direction, outer.direction);
        Real determinant = neg_mul_add(value_of(coupling), value_of(coupling), a_over_b);
        auto [tension1, tension2] = solve(MassMatrix<Number, Real>{coupling, reciprocal(determinant)},
                                          a_over_b * mul_add(fall1, inner.direction.y, dot(inner.rate, inner.rate)),
                                          mul_add(fall2, outer.direction.y, dot(outer.rate, outer.rate)));
        return {neg_mul_add(tension1, inner.direction, falling(fall1, k_over_a * tension2, outer.direction)),
                neg_mul_add(tension2, outer.direction, falling(fall2, k_over_b * tension1, inner.direction))};
    }

    HOST_DEVICE Real normaliser(std::size_t /*arm*/) const { return Real(normaliser_for(1.0)); }

    HOST_DEVICE void rescale_time(Real ratio) {
        fall1 = fall1 * square(ratio);
        fall2 = fall2 * square(ratio);
    }

    template <class Number>
    struct Builder {
        const BasicSetup<Number>& setup;
        Number unit;
        DoubleLagrangian<Number> lagrangian;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit)
            : setup(setup), unit(unit), lagrangian(setup, ArmShape::uniform_rod) {}

        HOST_DEVICE SphericalPendulum model() const {
            const auto& [a, b, k, g1, g2, determinant] = lagrangian;
            return {Real(a / b), Real(k / a), Real(k / b), Real(square(unit) * (k * g2 - b * g1) / determinant),
                    Real(square(unit) * (k * g1 - a * g2) / determinant)};
        }

        HOST_DEVICE State<Real> start() const {
            return {rod_at<Real>(start_of(setup, layout(), 0), unit), rod_at<Real>(start_of(setup, layout(), 1), unit)};
        }

        HOST_DEVICE Energy energy(Number joules) const {
            const Number kinetic = 1 / (joules * square(unit));
            return {{Real(kinetic * lagrangian.a / 2), Real(kinetic * lagrangian.b / 2), Real(kinetic * lagrangian.k),
                     Real(lagrangian.g1 / joules), Real(lagrangian.g2 / joules)}};
        }

        // In joules, as is the next.
        HOST_DEVICE Number energy_above_rest() const {
            const auto& [a, b, k, g1, g2, determinant] = lagrangian;
            const auto rod = [&](int arm) { return rod_at<Number>(start_of(setup, layout(), arm), Number(1)); };
            return SphericalEnergy<Number>{{a / 2, b / 2, k, g1, g2}}(std::array{rod(0), rod(1)}) + g1 + g2;
        }

        HOST_DEVICE Number potential_range() const { return 2 * (lagrangian.g1 + lagrangian.g2); }
    };

    static ModelScales scales(const Setup& setup) {
        const auto speed = [&](int arm) {
            return std::sqrt(square(setup[layout().omega(arm)]) + square(setup[layout().phidot(arm)]));
        };
        return Builder<double>(setup, 1).lagrangian.scales(speed(0), speed(1));
    }

  private:
    template <class Number>
    static HOST_DEVICE Vector<Number> falling(const Real& fall, const Number& pull, const Vector<Number>& along) {
        return {pull * along.x, mul_add(pull, along.y, Number{fall}), pull * along.z};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
