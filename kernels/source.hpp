// A source turns a sample's index into its pendulum, on the host or on a device. Engines see nothing else of a map.
#pragma once

#include <cstdint>

#include "kernels/job.hpp"
#include "kernels/portable.hpp"

namespace pendula {

// An angle's cosine and sine, or any other quantity twice.
struct SweptValue {
    double first, second;
};

// The values that one quantity takes. The host forms them in extra precision, so seeding needs no trigonometry.
struct Sweep {
    double Setup::* first = nullptr;
    double Setup::* second = nullptr;
    const SweptValue* values = nullptr;
    std::uint32_t count = 0;
};

// Every combination of two sweeps, x running fastest; or, when paired, the i-th value of each.
struct Source {
    Setup base;
    Sweep x, y;
    bool paired = false;
};

inline namespace PENDULA_TARGET {

HOST_DEVICE std::uint32_t sample_count(const Source& source) {
    return source.paired ? source.x.count : source.x.count * source.y.count;
}

HOST_DEVICE void assign(Setup& setup, const Sweep& sweep, std::uint32_t index) {
    setup.*sweep.first = sweep.values[index].first;
    setup.*sweep.second = sweep.values[index].second;
}

HOST_DEVICE Setup sample(const Source& source, std::uint32_t index) {
    Setup setup = source.base;
    assign(setup, source.x, source.paired ? index : index % source.x.count);
    assign(setup, source.y, source.paired ? index : index / source.x.count);
    return setup;
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
