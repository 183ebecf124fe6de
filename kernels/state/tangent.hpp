// An arm and a mass matrix on dual numbers, where the general rules would do needless work.
#pragma once

#include <array>

#include "kernels/numbers/dual.hpp"
#include "kernels/state/arm.hpp"
#include "kernels/state/mass_matrix.hpp"

namespace pendula::inline PENDULA_TARGET {

// A direction can only turn, so it carries one change, δθ, and not one for each component.
template <class Real>
struct Direction<Dual<Real>> {
    Direction<Real> value;
    Real turn;

    friend HOST_DEVICE Dual<Real> cosine(const Direction& d) {
        return {d.value.x, neg_mul_add(d.value.y, d.turn, Real(0))};
    }
    friend HOST_DEVICE Dual<Real> sine(const Direction& d) { return {d.value.y, d.value.x * d.turn}; }
    friend HOST_DEVICE Direction operator-(const Direction& a, const Direction& b) {
        return {a.value - b.value, a.turn - b.turn};
    }
    friend HOST_DEVICE Direction turned(const Direction& base, const Direction& along, const Dual<Real>& angle) {
        return {turned(base.value, along.value, angle.value), base.turn + angle.change};
    }
};

// From M a = f follows M δa = δf − δM a: the same solve again, with no derivative of the determinant.
template <class Real>
HOST_DEVICE std::array<Dual<Real>, 2> solve(const MassMatrix<Dual<Real>, Real>& mass, const Dual<Real>& force1,
                                            const Dual<Real>& force2) {
    MassMatrix<Real, Real> plain{mass.coupling.value, mass.inverse_determinant};
    auto values = solve(plain, force1.value, force2.value);
    auto changes = solve(plain, neg_mul_add(mass.coupling.change, values[1], force1.change),
                         neg_mul_add(mass.coupling.change, values[0], force2.change));
    return {Dual<Real>{values[0], changes[0]}, Dual<Real>{values[1], changes[1]}};
}

template <class Real>
HOST_DEVICE Arm<Real> plain_arm(const Arm<Dual<Real>>& arm) {
    return {arm.direction.value, arm.rate.value};
}

template <class Real>
HOST_DEVICE Arm<Dual<Real>> with_tangent(const Arm<Real>& arm, const Real& turn, const Real& rate_change) {
    return {{arm.direction, turn}, {arm.rate, rate_change}};
}

// The arm with the tangent that a small change of its start gives.
template <class Real, class Number>
HOST_DEVICE Arm<Dual<Real>> with_change(const Arm<Real>& arm, const ArmStart<Number>& /*start*/,
                                        const ArmCoordinates& change, const Number& unit) {
    return with_tangent(arm, Real(change.theta), Real(unit * Number(change.omega)));
}

template <class Real, class Visitor>
HOST_DEVICE void for_each_number(Arm<Dual<Real>>& arm, const Visitor& visit) {
    visit(arm.direction.value.x, Role::direction);
    visit(arm.direction.value.y, Role::direction);
    visit(arm.rate.value, Role::rate);
    visit(arm.direction.turn, Role::direction_change);
    visit(arm.rate.change, Role::rate_change);
}

// The pieces of RK4 in arm.hpp, for an arm with a tangent. δθ and δω are summed as plain coordinates.
template <class Real>
HOST_DEVICE Arm<Dual<Real>> open_sum(const Arm<Dual<Real>>& first, const Arm<Dual<Real>>& second,
                                     const Arm<Dual<Real>>& third, const Dual<Real>& acceleration1,
                                     const Dual<Real>& acceleration2) {
    return with_tangent(
        open_sum(plain_arm(first), plain_arm(second), plain_arm(third), acceleration1.value, acceleration2.value),
        add_twice(first.rate.change, second.rate.change), add_twice(acceleration1.change, acceleration2.change));
}

template <class Real>
HOST_DEVICE Arm<Dual<Real>> close_sum(const Arm<Dual<Real>>& start, const Arm<Dual<Real>>& sum,
                                      const Real& normaliser) {
    Real third(1.0 / 3);
    return with_tangent(close_sum(plain_arm(start), plain_arm(sum), normaliser),
                        mul_add(third, sum.direction.turn, start.direction.turn),
                        mul_add(third, sum.rate.change, start.rate.change));
}

template <class Real>
HOST_DEVICE bool is_sound(const Arm<Dual<Real>>& arm, Real normaliser) {
    return is_sound(plain_arm(arm), normaliser);
}

}  // namespace pendula::inline PENDULA_TARGET
