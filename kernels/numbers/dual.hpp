// Dual numbers: a value and its change under a small change of the start. Running a model on them gives its tangent
// equations, so those are never written down. The value goes through the same operations as without its change.
#pragma once

#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Real>
struct Dual {
    Real value, change;

    friend HOST_DEVICE Real value_of(const Dual& x) { return x.value; }
    friend HOST_DEVICE Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.change + b.change}; }
    friend HOST_DEVICE Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.change - b.change}; }
    friend HOST_DEVICE Dual operator*(const Dual& a, const Dual& b) {
        return {a.value * b.value, mul_add(a.change, b.value, a.value * b.change)};
    }
    friend HOST_DEVICE Dual operator*(const Real& a, const Dual& b) { return {a * b.value, a * b.change}; }
    friend HOST_DEVICE Dual square(const Dual& x) { return {x.value * x.value, (x.value + x.value) * x.change}; }
    friend HOST_DEVICE Dual add_twice(const Dual& a, const Dual& b) {
        return {add_twice(a.value, b.value), add_twice(a.change, b.change)};
    }
    friend HOST_DEVICE Dual mul_add(const Dual& a, const Dual& b, const Dual& c) {
        return {mul_add(a.value, b.value, c.value), mul_add(a.change, b.value, mul_add(a.value, b.change, c.change))};
    }
    friend HOST_DEVICE Dual neg_mul_add(const Dual& a, const Dual& b, const Dual& c) {
        return {neg_mul_add(a.value, b.value, c.value),
                neg_mul_add(a.change, b.value, neg_mul_add(a.value, b.change, c.change))};
    }
    friend HOST_DEVICE Dual mul_add(const Real& a, const Dual& b, const Dual& c) {
        return {mul_add(a, b.value, c.value), mul_add(a, b.change, c.change)};
    }
    friend HOST_DEVICE Dual neg_mul_add(const Real& a, const Dual& b, const Dual& c) {
        return {neg_mul_add(a, b.value, c.value), neg_mul_add(a, b.change, c.change)};
    }
};

}  // namespace pendula::inline PENDULA_TARGET
