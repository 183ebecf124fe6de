// The state of the emulated CUDA runtime, through which tests inject faults and watch memory.
#pragma once

#include <cstddef>

namespace pendula::testing {

struct EmulatedGpu {
    int driver_version = 99000;
    int devices = 1;
    bool has_kernel_image = true;
    int calls_until_fault = -1;  // never, when negative

    std::size_t bytes_held = 0;
    std::size_t most_bytes_held = 0;
    int launches = 0;
};

extern EmulatedGpu emulated_gpu;

}  // namespace pendula::testing
