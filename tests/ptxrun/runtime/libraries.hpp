// The code that the program holds or has loaded, and the keys by which calls name its kernels.
#pragma once

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

// By the host's stub or a kernel's handle.
Kernel& kernel_at(const void* key);

}  // namespace ptxrun
