// An arm that is free in 3-D, carried as a unit vector and its rate. Unlike two angles, these have no pole.
// It offers what arm.hpp does, so RK4 and the measures take either.
#pragma once

#include "kernels/state/arm.hpp"
#include "kernels/state/tangent.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Number>
struct Vector {
    Number x, y, z;  // y points up
};

template <class Number>
HOST_DEVICE Vector<Number> operator+(const Vector<Number>& a, const Vector<Number>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Number>
HOST_DEVICE Vector<Number> operator-(const Vector<Number>& a, const Vector<Number>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Number>
HOST_DEVICE Number dot(const Vector<Number>& a, const Vector<Number>& b) {
    return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

template <class Number>
HOST_DEVICE Vector<Number> add_twice(const Vector<Number>& a, const Vector<Number>& b) {
    return {add_twice(a.x, b.x), add_twice(a.y, b.y), add_twice(a.z, b.z)};
}

template <class Factor, class Number>
HOST_DEVICE Vector<Number> mul_add(const Factor& a, const Vector<Number>& b, const Vector<Number>& c) {
    return {mul_add(a, b.x, c.x), mul_add(a, b.y, c.y), mul_add(a, b.z, c.z)};
}

template <class Factor, class Number>
HOST_DEVICE Vector<Number> neg_mul_add(const Factor& a, const Vector<Number>& b, const Vector<Number>& c) {
    return {neg_mul_add(a, b.x, c.x), neg_mul_add(a, b.y, c.y), neg_mul_add(a, b.z, c.z)};
}

template <class Number>
struct Rod {
    Vector<Number> direction;
    Vector<Number> rate;  // per half step
};

template <int HalfSteps, class Number>
HOST_DEVICE Rod<Number> advanced(const Rod<Number>& base, const Rod<Number>& stage,
                                 const Vector<Number>& acceleration) {
    if constexpr (HalfSteps == 1) {
        return {base.direction + stage.rate, base.rate + acceleration};
    } else {
        return {add_twice(base.direction, stage.rate), add_twice(base.rate, acceleration)};
    }
}

template <class Number>
HOST_DEVICE Rod<Number> open_sum(const Rod<Number>& /*first*/, const Rod<Number>& second, const Rod<Number>& third,
                                 const Vector<Number>& acceleration1, const Vector<Number>& acceleration2) {
    return {add_twice(second.direction, third.direction), add_twice(acceleration1, acceleration2)};
}

// Also takes out the part of the rate that would stretch the rod. On duals, that keeps the tangent on the sphere.
template <class Number, class Real>
HOST_DEVICE Rod<Number> close_sum(const Rod<Number>& start, const Rod<Number>& sum, const Real& normaliser) {
    Number scale = neg_mul_add(normaliser, dot(sum.direction, sum.direction), Number{Real(0.5)});
    Vector<Number> direction{scale * sum.direction.x, scale * sum.direction.y, scale * sum.direction.z};
    Vector<Number> rate = mul_add(Real(1.0 / 3), sum.rate, start.rate);
    return {direction, neg_mul_add(dot(direction, rate), direction, rate)};
}

template <class Number, class Real>
HOST_DEVICE bool is_sound(const Rod<Number>& rod, Real /*normaliser*/) {
    return magnitude(value_of(dot(rod.direction, rod.direction)) - 1) < Real(0.1) &&
           value_of(dot(rod.rate, rod.rate)) < 4;
}

template <class Real, class Visitor>
HOST_DEVICE void visit_component(Real& number, Role role, const Visitor& visit) {
    visit(number, role);
}

template <class Real, class Visitor>
HOST_DEVICE void visit_component(Dual<Real>& number, Role role, const Visitor& visit) {
    visit(number.value, role);
    visit(number.change, is_rate(role) ? Role::rate_change : Role::direction_change);
}

template <class Number, class Visitor>
HOST_DEVICE void for_each_number(Rod<Number>& rod, const Visitor& visit) {
    const auto each = [&](Vector<Number>& vector, Role role) {
        visit_component(vector.x, role, visit);
        visit_component(vector.y, role, visit);
        visit_component(vector.z, role, visit);
    };
    each(rod.direction, Role::direction);
    each(rod.rate, Role::rate);
}

// Applies a function to each of the six numbers of two rods.
template <class A, class B, class Function>
HOST_DEVICE auto combined(const Rod<A>& a, const Rod<B>& b, const Function& function) {
    using Result = decltype(function(a.rate.x, b.rate.x));
    const auto each = [&](const Vector<A>& u, const Vector<B>& v) {
        return Vector<Result>{function(u.x, v.x), function(u.y, v.y), function(u.z, v.z)};
    };
    return Rod<Result>{each(a.direction, b.direction), each(a.rate, b.rate)};
}

template <class Real>
HOST_DEVICE Rod<Real> plain_arm(const Rod<Dual<Real>>& rod) {
    return combined(rod, rod, [](const Dual<Real>& number, const Dual<Real>&) { return number.value; });
}

// `unit` is the rod's unit of time, in seconds.
template <class Real, class Number, class Unit>
HOST_DEVICE Rod<Real> rod_at(const ArmStart<Number>& start, const Unit& unit) {
    const Number cos_theta = cosine(start.theta), sin_theta = sine(start.theta);
    const Number cos_phi = cosine(start.phi), sin_phi = sine(start.phi);
    const Number around = unit * start.omega * cos_phi;
    const Number outwards = unit * start.phidot;
    return {{Real(sin_theta * cos_phi), Real(Unit(-1) * cos_theta * cos_phi), Real(sin_phi)},
            {Real(around * cos_theta - outwards * sin_phi * sin_theta),
             Real(around * sin_theta + outwards * sin_phi * cos_theta), Real(outwards * cos_phi)}};
}

template <class Real, class Number>
HOST_DEVICE Rod<Dual<Real>> with_change(const Rod<Real>& rod, const ArmStart<Number>& start,
                                        const ArmCoordinates& change, const Number& unit) {
    const ArmStart<Dual<Number>> changed{{start.theta, Number(change.theta)},
                                         {start.phi, Number(change.phi)},
                                         {start.omega, Number(change.omega)},
                                         {start.phidot, Number(change.phidot)}};
    return combined(rod, rod_at<Dual<Number>>(changed, unit),
                    [](const Real& value, const Dual<Number>& moved) { return Dual<Real>{value, Real(moved.change)}; });
}

}  // namespace pendula::inline PENDULA_TARGET
