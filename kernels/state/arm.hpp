// An arm that swings in a plane, carried as a vector along it, so that stepping needs no trigonometry.
//
// Inside the kernels the unit of time is half a step. A Runge–Kutta stage then adds a slope without scaling it, and
// rates stay near 0.01 whatever the pendulum's size, far from overflow and underflow.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/interface/coordinates.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// A vector at an angle from straight down. Its length, the radius, is constant and is the model's choice.
template <class Real>
struct Direction {
    Real x, y;  // radius × cosine, radius × sine
};

template <class Real>
HOST_DEVICE Real cosine(const Direction<Real>& direction) {
    return direction.x;
}

template <class Real>
HOST_DEVICE Real sine(const Direction<Real>& direction) {
    return direction.y;
}

// The direction at the difference of the two angles. Its radius is the product of theirs.
template <class Real>
HOST_DEVICE Direction<Real> operator-(const Direction<Real>& a, const Direction<Real>& b) {
    return {mul_add(a.x, b.x, a.y * b.y), neg_mul_add(a.x, b.y, a.y * b.x)};
}

// `base` plus the change of `along` as it turns by a small angle.
template <class Real>
HOST_DEVICE Direction<Real> turned(const Direction<Real>& base, const Direction<Real>& along, const Real& angle) {
    return {neg_mul_add(angle, along.y, base.x), mul_add(angle, along.x, base.y)};
}

template <class Number>
struct Arm {
    Direction<Number> direction;
    Number rate;  // radians per half step
};

// `base` plus the slope at `stage`, taken over half a step or a whole one.
template <int HalfSteps, class Number>
HOST_DEVICE Arm<Number> advanced(const Arm<Number>& base, const Arm<Number>& stage, const Number& acceleration) {
    if constexpr (HalfSteps == 1) {
        return {turned(base.direction, stage.direction, stage.rate), base.rate + acceleration};
    } else {
        return {turned(base.direction, stage.direction, stage.rate + stage.rate), add_twice(base.rate, acceleration)};
    }
}

// RK4's weighted sum after two stages. For the rate it is k1 + 2 k2. For the direction it is 3 y + k1 + 2 k2, which
// the second and third stages already hold between them.
template <class Real>
HOST_DEVICE Arm<Real> open_sum(const Arm<Real>& /*first*/, const Arm<Real>& second, const Arm<Real>& third,
                               const Real& acceleration1, const Real& acceleration2) {
    return {{add_twice(second.direction.x, third.direction.x), add_twice(second.direction.y, third.direction.y)},
            add_twice(acceleration1, acceleration2)};
}

// RK4's weighted sum is 3 times the new direction, so its squared length q is near 9 radius². The factor that restores
// the radius is radius/√q, and one Newton step for that from 1/3 gives 1/2 − q/(2 × 3³ × radius²).
inline constexpr int newton_divisor = 2 * 3 * 3 * 3;

// The coefficient of q in that step.
template <class Number>
HOST_DEVICE Number normaliser_for(const Number& radius) {
    return 1 / (Number(newton_divisor) * radius * radius);
}

// The reverse: 1/radius².
template <class Real>
HOST_DEVICE Real inverse_square_radius(Real normaliser) {
    return newton_divisor * normaliser;
}

// The arm at the end of the step.
template <class Real>
HOST_DEVICE Arm<Real> close_sum(const Arm<Real>& start, const Arm<Real>& sum, const Real& normaliser) {
    const auto& [x, y] = sum.direction;
    Real scale = neg_mul_add(mul_add(x, x, y * y), normaliser, Real(0.5));
    return {{x * scale, y * scale}, mul_add(Real(1.0 / 3), sum.rate, start.rate)};
}

// False once a step too long for the motion has thrown the arm off its circle, or left it not finite.
template <class Real>
HOST_DEVICE bool is_sound(const Arm<Real>& arm, Real normaliser) {
    const Real radius_error =
        inverse_square_radius(normaliser) * (square(arm.direction.x) + square(arm.direction.y)) - 1;
    return magnitude(radius_error) < Real(0.1) && magnitude(arm.rate) < 2;
}

// What one of a state's numbers stands for. A typed system's are all plain: none depends on the unit of time.
enum class Role : std::uint8_t { direction, rate, plain, direction_change, rate_change, plain_change };

HOST_DEVICE bool is_change(Role role) {
    return role >= Role::direction_change;
}
HOST_DEVICE bool is_rate(Role role) {
    return role == Role::rate || role == Role::rate_change;
}

// Calls visit(number, role) for each of the arm's numbers.
template <class Real, class Visitor>
HOST_DEVICE void for_each_number(Arm<Real>& arm, const Visitor& visit) {
    visit(arm.direction.x, Role::direction);
    visit(arm.direction.y, Role::direction);
    visit(arm.rate, Role::rate);
}

template <class AnyArm, std::size_t Count, class Visitor>
HOST_DEVICE void for_each_number(std::array<AnyArm, Count>& arms, const Visitor& visit) {
    UNROLLED for (auto& arm : arms) for_each_number(arm, visit);
}

// Changes the unit of time to `ratio` times what it was.
template <class Arms, class Real>
HOST_DEVICE void rescale_rates(Arms& arms, Real ratio) {
    for_each_number(arms, [ratio](Real& number, Role role) {
        if (is_rate(role)) number = ratio * number;
    });
}

// One arm's part of a setup.
template <class Number>
struct ArmStart {
    Direction<Number> theta, phi;
    Number omega, phidot;  // rad/s
};

// The arm after the model's own is its drive's phase.
template <class Number>
HOST_DEVICE ArmStart<Number> start_of(const BasicSetup<Number>& setup, Layout layout, int arm) {
    const auto angle = [&](int variable) { return Direction<Number>{setup[variable], setup[slot::sine_of(variable)]}; };
    const Direction<Number> zero{Number(1), Number(0)};
    if (arm == layout.arms && !layout.is_autonomous()) return {zero, zero, setup[layout.drive], Number(0)};
    if (layout.is_planar) return {angle(layout.theta(arm)), zero, setup[layout.omega(arm)], Number(0)};
    return {angle(layout.theta(arm)), angle(layout.phi(arm)), setup[layout.omega(arm)], setup[layout.phidot(arm)]};
}

// For starting a tangent. Near a pole θ hardly moves a rod, so a change of it is taken as long as at φ = 60°.
template <class Number>
HOST_DEVICE ArmStart<Number> clear_of_poles(ArmStart<Number> start) {
    if (square(start.phi.x) < Number(0.25)) start.phi.x = Number(start.phi.x < Number(0) ? -0.5 : 0.5);
    return start;
}

// The arm at such a start, with a radius of 1. `unit` is its unit of time, in seconds.
template <class Real, class Number>
HOST_DEVICE Arm<Real> arm_at(const ArmStart<Number>& start, const Number& unit) {
    return {{Real(start.theta.x), Real(start.theta.y)}, Real(unit * start.omega)};
}

// The start of a planar model, all of whose arms have a radius of 1.
template <class Model, class Real, class Number>
HOST_DEVICE auto arms_at(const BasicSetup<Number>& setup, const Number& unit) {
    typename Model::template State<Real> arms;
    UNROLLED for (std::size_t i = 0; i < arms.size(); ++i) arms[i] =
        arm_at<Real>(start_of(setup, Model::layout(), i), unit);
    return arms;
}

}  // namespace pendula::inline PENDULA_TARGET
