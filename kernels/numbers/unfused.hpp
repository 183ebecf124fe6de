// The number types of a deep zoom's precise nodes: QD's double-double, with 32 digits, and plain double.
// Both multiply and add separately, so they give the same bits at full speed with or without a fused unit.
#pragma once

#include <qd/dd_real.h>

#include "kernels/numbers/scalar.hpp"

namespace pendula {

template <class Base>
struct Unfused {
    Base value{};

    Unfused() = default;
    Unfused(double x) : value(x) {}  // NOLINT(google-explicit-constructor): widening loses nothing
    static Unfused of(const Base& x) {
        Unfused result;
        result.value = x;
        return result;
    }

    explicit operator double() const {
        if constexpr (std::is_same_v<Base, double>) {
            return value;
        } else {
            return to_double(value);
        }
    }

    friend Unfused operator+(const Unfused& a, const Unfused& b) { return of(a.value + b.value); }
    friend Unfused operator-(const Unfused& a, const Unfused& b) { return of(a.value - b.value); }
    friend Unfused operator*(const Unfused& a, const Unfused& b) { return of(a.value * b.value); }
    friend Unfused operator/(const Unfused& a, const Unfused& b) { return of(a.value / b.value); }
    friend Unfused operator-(const Unfused& a) { return of(-a.value); }
    friend bool operator<(const Unfused& a, const Unfused& b) { return a.value < b.value; }
    friend bool operator==(const Unfused& a, const Unfused& b) { return a.value == b.value; }
    friend Unfused mul_add(const Unfused& a, const Unfused& b, const Unfused& c) { return c + a * b; }
    friend Unfused neg_mul_add(const Unfused& a, const Unfused& b, const Unfused& c) { return c - a * b; }
    friend Unfused reciprocal(const Unfused& a) { return of(1.0 / a.value); }
    friend Unfused square_root(const Unfused& a) {
        using std::sqrt;
        return of(sqrt(a.value));
    }
};

using Double = Unfused<double>;
using DoubleDouble = Unfused<dd_real>;

}  // namespace pendula
