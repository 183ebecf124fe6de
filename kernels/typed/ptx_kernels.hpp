// A typed system's kernels for the GPU, as PTX text. The driver compiles it, so users need no toolkit.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/typed/kernel.hpp"

namespace pendula {

// Where the kernel `seed` finds one of its inputs, for a sample's column and row.
struct SeedSource {
    const double* values;
    std::uint32_t col_bytes, row_bytes;  // strides
};

// It has two kernels, with a thread for each lane that they work on. Each row holds `count` numbers, and the order of
// the rows is that of `GeneratedRows`.
//
//     seed(rows, count, sources, first_sample, width)
//     advance(rows, count, live, live_count, steps, stops, length)    until an alert or a stop, or for `length` steps
std::string ptx_kernels(const TypedKernel& kernel);

}  // namespace pendula
