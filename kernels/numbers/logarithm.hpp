// Powers of two and the logarithm, from basic arithmetic: maths libraries differ in their last bit.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

#include "kernels/numbers/scalar.hpp"

namespace pendula::inline PENDULA_TARGET {

// The e with 2^e ≤ x < 2^(e + 1), for a positive, normal x.
HOST_DEVICE int binary_exponent(double x) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52) - 1023;
}

HOST_DEVICE double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

// ln(m × 2^exponent) for m in [√½, √2], by the series of 2 artanh((m − 1)/(m + 1)). A float needs it to the power 9.
template <class Number>
HOST_DEVICE Number logarithm_to(int highest_power, const Number& mantissa, const Number& exponent) {
    const Number z = (mantissa - 1) / (mantissa + 1);
    Number series(0);
    UNROLLED for (int power = highest_power; power > 0; power -= 2) series =
        mul_add(series, z * z, Number(2.0 / power));
    return mul_add(exponent, Number(std::numbers::ln2), series * z);
}

// For a positive, normal x.
HOST_DEVICE double logarithm(double x) {
    const int exponent = binary_exponent(x * std::numbers::sqrt2);
    return logarithm_to<double>(21, x * power_of_two(-exponent), exponent);
}

}  // namespace pendula::inline PENDULA_TARGET
