// What kernels have issued, in warp-instructions.
#pragma once

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

struct Counts {
    u64 issued = 0;
    u64 lanes = 0;  // that were active, summed over the instructions
    u64 f64 = 0;    // includes the next
    u64 f64_divisions = 0;
};

// Over all the kernel's launches so far.
Counts counts_of(const Kernel& kernel);

void print_counters(const std::vector<const Kernel*>& kernels);

// Without namespaces and parameters, and cut short.
std::string readable_name(Text mangled);

}  // namespace ptxrun
