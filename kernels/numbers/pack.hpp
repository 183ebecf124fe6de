// Several SIMD vectors that act as one number. A step is a long chain of dependent operations, so a core needs two
// to four independent ones in flight to keep its units busy.
//
// Code that runs on packs declares no const locals: GCC 11 and 12 keep a const structure in memory, at up to half
// the speed.
#pragma once

#include <hwy/highway.h>

#include <cstdint>
#include <cstring>

#include "kernels/numbers/scalar.hpp"

static_assert(HWY_STATIC_TARGET == PENDULA_HIGHWAY_TARGET, "the compiler flags select another instruction set");

namespace pendula::inline PENDULA_TARGET {

namespace simd = hwy::HWY_NAMESPACE;

template <class Real, int Vectors>
struct Pack {
    using Tag = simd::ScalableTag<Real>;
    static constexpr int lanes_per_vector = static_cast<int>(simd::MaxLanes(Tag{}));

    simd::Vec<Tag> vectors[Vectors];  // NOLINT(modernize-avoid-c-arrays): std::array would drop its attributes

    Pack() = default;
    HOST_DEVICE explicit Pack(double x) {
        UNROLLED for (auto& vector : vectors) vector = simd::Set(Tag{}, static_cast<Real>(x));
    }

// Defines the function `signature` as `expression` on each vector i in turn.
#define PENDULA_VECTORWISE(signature, expression)                                  \
    friend HOST_DEVICE Pack signature {                                            \
        Pack result;                                                               \
        UNROLLED for (int i = 0; i < Vectors; ++i) result.vectors[i] = expression; \
        return result;                                                             \
    }
    PENDULA_VECTORWISE(operator+(const Pack & a, const Pack & b), simd::Add(a.vectors[i], b.vectors[i]))
    PENDULA_VECTORWISE(operator-(const Pack & a, const Pack & b), simd::Sub(a.vectors[i], b.vectors[i]))
    PENDULA_VECTORWISE(operator*(const Pack & a, const Pack & b), simd::Mul(a.vectors[i], b.vectors[i]))
    PENDULA_VECTORWISE(mul_add(const Pack& a, const Pack& b, const Pack& c),
                       simd::MulAdd(a.vectors[i], b.vectors[i], c.vectors[i]))
    PENDULA_VECTORWISE(neg_mul_add(const Pack& a, const Pack& b, const Pack& c),
                       simd::NegMulAdd(a.vectors[i], b.vectors[i], c.vectors[i]))
    PENDULA_VECTORWISE(reciprocal(const Pack& a), simd::Div(simd::Set(Tag{}, Real{1}), a.vectors[i]))
    PENDULA_VECTORWISE(magnitude(const Pack& a), simd::Abs(a.vectors[i]))
    PENDULA_VECTORWISE(larger(const Pack& a, const Pack& b), simd::Max(a.vectors[i], b.vectors[i]))

    // A pack is its own flag: the sign bits are the truth values.
    PENDULA_VECTORWISE(negative(const Pack& a), a.vectors[i])
    PENDULA_VECTORWISE(operator&(const Pack & a, const Pack & b), simd::And(a.vectors[i], b.vectors[i]))
    PENDULA_VECTORWISE(operator|(const Pack & a, const Pack & b), simd::Or(a.vectors[i], b.vectors[i]))
    PENDULA_VECTORWISE(operator^(const Pack & a, const Pack & b), simd::Xor(a.vectors[i], b.vectors[i]))
#undef PENDULA_VECTORWISE

    friend HOST_DEVICE std::uint64_t raised_lanes(const Pack& flag) {
        const simd::RebindToSigned<Tag> integers;
        std::uint64_t lanes = 0;
        UNROLLED for (int i = 0; i < Vectors; ++i) {
            const auto raised = simd::Lt(simd::BitCast(integers, flag.vectors[i]), simd::Zero(integers));
            std::uint64_t bits = 0;
            simd::StoreMaskBits(integers, raised, reinterpret_cast<std::uint8_t*>(&bits));
            lanes |= bits << (i * lanes_per_vector);
        }
        return lanes;
    }
};

}  // namespace pendula::inline PENDULA_TARGET
