#include "tests/ptxrun/handlers.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>

#include "tests/ptxrun/computer.hpp"
#include "tests/ptxrun/lanewise.hpp"

namespace ptxrun {
namespace {

u64 extend(u64 value, Type type) {
    const int spare = 64 - type.bits;
    return type.kind == 's' ? static_cast<u64>(static_cast<i64>(value << spare) >> spare) : value << spare >> spare;
}

// The three parts of cvt. A long double holds every source exactly, so the value is rounded only once.
long double source_value(const Instruction& in, u64 bits) {
    const Type from = in.source_type;
    if (from.kind != 'f') return from.kind == 's' ? static_cast<long double>(static_cast<i64>(bits)) : bits;
    if (from.bits == 64) return from_bits<double>(bits);
    return in.flush ? flushed(from_bits<float>(bits)) : from_bits<float>(bits);
}

u64 float_bits(const Instruction& in, long double value) {
    if (in.saturate) value = value > 0 ? std::min(value, 1.0L) : 0;
    if (in.type.bits == 64) return std::bit_cast<u64>(static_cast<double>(value));
    const float single = canonical(static_cast<float>(value));
    return std::bit_cast<u32>(in.flush ? flushed(single) : single);
}

u64 saturated_bits(const Instruction& in, long double value) {
    const Type to = in.type;
    if (std::isnan(value)) return in.source_type.bits == 32 && to.bits < 64 ? 0 : u64{1} << (to.bits - 1);
    const long double end = std::ldexp(1.0L, to.kind == 's' ? to.bits - 1 : to.bits);
    value = std::clamp(value, to.kind == 's' ? -end : 0, end - 1);
    return value < 0 ? static_cast<u64>(static_cast<i64>(value)) : static_cast<u64>(value);
}

// The operations of atom, red and redux.
u64 combine(const Instruction& in, u64 a, u64 b, u64 c = 0) {
    const Text name = in.variant;
    if (in.type.kind == 'f' && in.type.bits == 64)
        return std::bit_cast<u64>(from_bits<double>(a) + from_bits<double>(b));
    if (in.type.kind == 'f')
        return std::bit_cast<u32>(flushed(flushed(from_bits<float>(a)) + flushed(from_bits<float>(b))));
    a = extend(a, in.type);
    b = extend(b, in.type);
    const bool less = in.type.kind == 's' ? static_cast<i64>(a) < static_cast<i64>(b) : a < b;
    if (name == "min" || name == "max") return less == (name == "min") ? a : b;
    if (name == "inc") return less ? a + 1 : 0;
    if (name == "dec") return a == 0 || a > b ? b : a - 1;
    if (name == "cas") return a == b ? c : a;
    return name == "add" ? a + b : name == "and" ? a & b : name == "or" ? a | b : name == "xor" ? a ^ b : b;
}

}  // namespace

void with_rounding(Warp& warp, const Instruction& in, Mask mask) {
    std::fesetround(in.rounding);
    in.inner(warp, in, mask);
    std::fesetround(FE_TONEAREST);
}

float approximate_reciprocal(float x) {
    const Estimate estimate = current_card().reciprocal;
    const float nearest = 1 / x;
    const double shortfall = 1 - static_cast<double>(nearest) * x;  // exact
    const bool goes_up = estimate == Estimate::one_above || (estimate == Estimate::up && shortfall > 0);
    const bool goes_down = estimate == Estimate::one_below || (estimate == Estimate::down && shortfall < 0);
    if (!std::isnormal(nearest) || goes_up == goes_down) return nearest;
    return from_bits<float>(std::bit_cast<u32>(nearest) + (goes_up ? 1 : -1));
}

void convert(Warp& warp, const Instruction& in, Mask mask) {
    for_each_lane(mask, [&](int lane) {
        u64 bits = extend(warp.get(in.operands[1], lane), in.source_type);
        long double value = source_value(in, bits);
        if (in.variant.ends_with('i')) value = std::rint(value);
        if (in.type.kind == 'f') {
            bits = float_bits(in, value);
        } else if (in.source_type.kind == 'f' || in.saturate) {
            bits = saturated_bits(in, value);
        }
        warp.set(in.operands[0], lane, extend(bits, in.type));
    });
}

void load(Warp& warp, const Instruction& in, Mask mask) {
    for_each_lane(mask, [&](int lane) {
        const std::byte* data = warp.access(in, lane, false);
        for (int i = 1; i <= in.count; ++i, data += in.type.bytes()) {
            u64 value = 0;
            std::memcpy(&value, data, in.type.bytes());
            warp.set(in.operands[i], lane, extend(value, in.type));
        }
    });
}

void store(Warp& warp, const Instruction& in, Mask mask) {
    for_each_lane(mask, [&](int lane) {
        std::byte* data = warp.access(in, lane, true);
        for (int i = 1; i <= in.count; ++i, data += in.type.bytes()) {
            const u64 value = warp.get(in.operands[i], lane);
            std::memcpy(data, &value, in.type.bytes());
        }
    });
}

void atomic(Warp& warp, const Instruction& in, Mask mask) {
    for_each_lane(mask, [&](int lane) {
        std::byte* const data = warp.access(in, lane, true);
        u64 old = 0;
        std::memcpy(&old, data, in.type.bytes());
        const u64 value = combine(in, old, warp.get(in.operands[2], lane), warp.get(in.operands[3], lane));
        std::memcpy(data, &value, in.type.bytes());
        warp.set(in.operands[1], lane, old);
    });
}

void shuffle(Warp& warp, const Instruction& in, Mask mask) {
    std::array<u32, warp_size> values;
    std::copy_n(warp.row<u32>(in.operands[1]), warp_size, values.begin());
    for_each_lane(mask, [&](int lane) {
        const int b = warp.get(in.operands[2], lane) & 31;
        const int c = warp.get(in.operands[3], lane) & 0x1f1f;
        const int segment = c >> 8;
        const int bound = (lane & segment) | (c & 31 & ~segment);
        int source = (lane & segment) | (b & ~segment);
        if (in.variant != "idx") source = in.variant == "up" ? lane - b : in.variant == "down" ? lane + b : lane ^ b;
        const bool valid = in.variant == "up" ? source >= bound : source <= bound;
        if (!valid) source = lane;
        warp.set(in.operands[4], lane, valid);
        warp.set(in.operands[0], lane, (mask & warp.get(in.members, lane)) >> source & 1 ? values[source] : poison);
    });
}

void vote(Warp& warp, const Instruction& in, Mask mask) {
    const Mask ayes = warp.lanes_where(in.operands[1]) ^ in.offset;
    const bool ballot = in.variant == "ballot", all = in.variant != "any", uniform = in.variant == "uni";
    for_each_lane(mask, [&](int lane) {
        const Mask voters = mask & warp.get(in.members, lane);
        const Mask votes = ayes & voters;
        warp.set(in.operands[0], lane, ballot ? votes : all ? votes == voters || (uniform && !votes) : votes != 0);
    });
}

void reduce(Warp& warp, const Instruction& in, Mask mask) {
    std::array<u64, warp_size> values;
    for_each_lane(mask, [&](int lane) { values[lane] = warp.get(in.operands[1], lane); });
    for_each_lane(mask, [&](int lane) {
        const bool matching = in.variant == "any";
        u64 result = matching ? 1U << lane : values[lane];
        for_each_lane(mask & warp.get(in.members, lane) & ~(1U << lane), [&](int other) {
            result =
                matching ? result | u64{values[other] == values[lane]} << other : combine(in, result, values[other]);
        });
        warp.set(in.operands[0], lane, result);
    });
}

void pack(Warp& warp, const Instruction& in, Mask mask) {
    const Type part{'b', in.type.bits / in.count};
    for_each_lane(mask, [&](int lane) {
        u64 whole = 0;
        for (int i = 0; i < in.count; ++i) whole |= extend(warp.get(in.operands[i + 1], lane), part) << i * part.bits;
        warp.set(in.operands[0], lane, whole);
    });
}

void unpack(Warp& warp, const Instruction& in, Mask mask) {
    for_each_lane(mask, [&](int lane) {
        const u64 whole = warp.get(in.operands[0], lane);
        for (int i = 0; i < in.count; ++i) warp.set(in.operands[i + 1], lane, whole >> i * in.type.bits / in.count);
    });
}

void nothing(Warp&, const Instruction&, Mask) {}

}  // namespace ptxrun
