// A source turns a sample's index into its pendulum, on the host or on a device. Engines see nothing else of a map.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/interface/job.hpp"
#include "kernels/interface/prefix.hpp"

namespace pendula {

// An angle's cosine and sine, or any other quantity twice.
struct SweptValue {
    double first, second;
    double position = 0;  // along the window, from −1 to 1
};

// The values that one quantity takes. The host forms them in extra precision, so seeding needs no trigonometry.
struct Sweep {
    double Setup::* first = nullptr;
    double Setup::* second = nullptr;
    const SweptValue* values = nullptr;
    std::uint32_t count = 0;
};

struct Sample {
    Setup setup;
    double across = 0, up = 0;  // its position in the window
};

// Every combination of two sweeps, x running fastest; or, when there is a list, its samples.
struct Source {
    Setup base;
    Sweep x, y;
    std::span<const Sample> list;
    Prefix prefix;
};

inline namespace PENDULA_TARGET {

HOST_DEVICE std::uint32_t sample_count(const Source& source) {
    return source.list.empty() ? source.x.count * source.y.count : source.list.size();
}

// Returns the value's position.
HOST_DEVICE double assign(Setup& setup, const Sweep& sweep, std::uint32_t index) {
    setup.*sweep.first = sweep.values[index].first;
    setup.*sweep.second = sweep.values[index].second;
    return sweep.values[index].position;
}

HOST_DEVICE Sample sample(const Source& source, std::uint32_t index) {
    if (!source.list.empty()) return source.list[index];
    Sample result{source.base};
    result.across = assign(result.setup, source.x, index % source.x.count);
    result.up = assign(result.setup, source.y, index / source.x.count);
    return result;
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
