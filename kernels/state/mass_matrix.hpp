// The solve at the heart of a two-arm model, M a = f.
#pragma once

#include <array>

#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// The symmetric matrix [m11, coupling; coupling, 1], where m11 is constant.
template <class Number, class Real>
struct MassMatrix {
    Number coupling;
    Real inverse_determinant;
};

template <class Real>
HOST_DEVICE std::array<Real, 2> solve(const MassMatrix<Real, Real>& mass, const Real& force1, const Real& force2) {
    Real first = neg_mul_add(mass.coupling, force2, force1) * mass.inverse_determinant;
    return {first, neg_mul_add(mass.coupling, first, force2)};
}

// The number itself, without any derivative that it carries.
template <class Real>
HOST_DEVICE Real value_of(const Real& x) {
    return x;
}

}  // namespace pendula::inline PENDULA_TARGET
