// A source turns a sample's index into its pendulum, on the host or on a device. Engines see nothing else of a map or
// of a table.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/interface/prefix.hpp"
#include "kernels/interface/setup.hpp"

namespace pendula {

enum class Along : std::uint8_t { x, y };

// The values that one slot takes. The host forms them, so seeding needs no trigonometry.
struct Column {
    const double* values;
    int slot;
    Along along;

    constexpr double at(std::uint32_t col, std::uint32_t row) const { return values[along == Along::x ? col : row]; }
};

// A grid of samples, x running fastest. A list is a grid of width 1, whose columns vary by y and so by sample.
// It refers to its columns' values; `Starts` owns some.
struct Source {
    Setup base;  // with the slots that do not vary
    Prefix prefix;
    std::uint32_t width = 1, height = 1;
    int column_count = 0;
    std::array<Column, slot_count> columns{};

    constexpr std::uint64_t size() const { return std::uint64_t{width} * height; }

    // A rectangle of its samples.
    constexpr Source part(std::uint32_t col, std::uint32_t row, std::uint32_t cols, std::uint32_t rows) const {
        Source result = *this;
        result.width = cols;
        result.height = rows;
        for (int i = 0; i < column_count; ++i) result.columns[i].values += columns[i].along == Along::x ? col : row;
        return result;
    }
};

inline namespace PENDULA_TARGET {

// Turns the base, or any other sample, into this one.
HOST_DEVICE void vary(Setup& setup, const Source& source, std::uint32_t index) {
    const std::uint32_t col = index % source.width, row = index / source.width;
    for (int i = 0; i < source.column_count; ++i) setup[source.columns[i].slot] = source.columns[i].at(col, row);
}

// One slot of a sample, for a thread that has no room for them all.
HOST_DEVICE double slot_of(const Source& source, std::uint32_t index, int slot) {
    for (int i = 0; i < source.column_count; ++i) {
        if (source.columns[i].slot == slot) return source.columns[i].at(index % source.width, index / source.width);
    }
    return source.base[slot];
}

HOST_DEVICE Setup sample(const Source& source, std::uint32_t index) {
    Setup setup = source.base;
    vary(setup, source, index);
    return setup;
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
