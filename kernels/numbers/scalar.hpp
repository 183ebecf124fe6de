// The arithmetic that every number type offers, for float and double.
//
// Kernels use only operations that IEEE 754 rounds correctly, with every fusion spelled out and subnormals kept.
// That is why the scalar, SIMD and CUDA paths give the same bits.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "kernels/numbers/portable.hpp"

namespace pendula::inline PENDULA_TARGET {

// a b + c, rounded once.
template <std::floating_point Real>
HOST_DEVICE Real mul_add(Real a, Real b, Real c) {
    if constexpr (std::is_same_v<Real, float>) {
        return ::fmaf(a, b, c);
    } else {
        return ::fma(a, b, c);
    }
}

// c − a b, rounded once.
template <std::floating_point Real>
HOST_DEVICE Real neg_mul_add(Real a, Real b, Real c) {
    return mul_add(-a, b, c);
}

// Correctly rounded for 2^−126 ≤ |x| < 2^126. The planner keeps what is inverted inside that range.
template <std::floating_point Real>
HOST_DEVICE Real reciprocal(Real x) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        // The sequence that nvcc emits for __frcp_rn, without the range check in front of it.
        float estimate;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
        return mul_add(estimate, neg_mul_add(x, estimate, 1.0F), estimate);
    } else
#endif
    {
        return 1 / x;
    }
}

template <std::floating_point Real>
HOST_DEVICE Real magnitude(Real x) {
    return std::fabs(x);
}

// Correctly rounded, on the GPU too.
template <std::floating_point Real>
HOST_DEVICE Real square_root(Real x) {
    return std::sqrt(x);
}

// Unspecified when either is NaN.
template <std::floating_point Real>
HOST_DEVICE Real larger(Real a, Real b) {
    return a > b ? a : b;
}

template <std::floating_point Real>
HOST_DEVICE Real select(bool condition, Real if_true, Real if_false) {
    return condition ? if_true : if_false;
}

template <class Number>
HOST_DEVICE Number square(const Number& x) {
    return x * x;
}

// a + 2 b, rounded once.
template <class Number>
HOST_DEVICE Number add_twice(const Number& a, const Number& b) {
    return mul_add(Number(2), b, a);
}

// A truth value held in a sign bit, which SIMD units and GPUs combine three at a time.
struct Flag {
    std::uint32_t bits;

    friend HOST_DEVICE Flag operator&(Flag a, Flag b) { return {a.bits & b.bits}; }
    friend HOST_DEVICE Flag operator|(Flag a, Flag b) { return {a.bits | b.bits}; }
    friend HOST_DEVICE Flag operator^(Flag a, Flag b) { return {a.bits ^ b.bits}; }
};

HOST_DEVICE Flag negative(float x) {
    return {std::bit_cast<std::uint32_t>(x)};
}

HOST_DEVICE Flag negative(double x) {
    return {static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 32)};
}

// One bit a lane, set where the flag is.
HOST_DEVICE std::uint64_t raised_lanes(Flag flag) {
    return flag.bits >> 31;
}

// Whether any GPU thread that runs in step with this one passes true.
HOST_DEVICE bool any_in_warp(bool condition) {
#ifdef __CUDA_ARCH__
    return __any_sync(__activemask(), condition);
#else
    return condition;
#endif
}

}  // namespace pendula::inline PENDULA_TARGET
