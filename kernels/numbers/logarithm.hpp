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

// ln x for a positive, normal x, by the series of 2 artanh((m − 1)/(m + 1)) with m in [√½, √2).
HOST_DEVICE double logarithm(double x) {
    const int exponent = binary_exponent(x * std::numbers::sqrt2);
    const double mantissa = x * power_of_two(-exponent);
    const double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    UNROLLED for (int power = 21; power > 0; power -= 2) series = mul_add(series, z * z, 2.0 / power);
    return mul_add(static_cast<double>(exponent), std::numbers::ln2, series * z);
}

}  // namespace pendula::inline PENDULA_TARGET
