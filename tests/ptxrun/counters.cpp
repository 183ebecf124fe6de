#include "tests/ptxrun/counters.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <print>
#include <span>

namespace ptxrun {
namespace {

Counts counts_in(const Kernel& kernel, Range range) {
    Counts counts;
    for (const Instruction& in : std::span(kernel.code).subspan(range.begin, range.end - range.begin)) {
        if (in.cost == Cost::free) continue;
        counts.issued += in.issued;
        counts.lanes += in.lanes;
        if (in.cost >= Cost::f64) counts.f64 += in.issued;
        if (in.cost == Cost::f64_division) counts.f64_divisions += in.issued;
    }
    return counts;
}

void print(const Counts& counts) {
    const double mean_lanes = counts.issued > 0 ? 1.0 * counts.lanes / counts.issued : 0;
    std::print(stderr, " {:13} {:5.2f} {:12} {:10}", counts.issued, mean_lanes, counts.f64, counts.f64_divisions);
}

// The loop that issued most, not counting what the loops inside it issued.
Range hottest_loop(const Kernel& kernel) {
    std::vector<u64> own(kernel.loops.size());
    for (std::size_t pc = 0; pc < kernel.code.size(); ++pc) {
        const auto innermost = std::ranges::find_if(kernel.loops, [&](Range r) { return r.begin <= pc && pc < r.end; });
        if (innermost != kernel.loops.end()) own[innermost - kernel.loops.begin()] += kernel.code[pc].issued;
    }
    return own.empty() ? Range{} : kernel.loops[std::ranges::max_element(own) - own.begin()];
}

}  // namespace

Counts counts_of(const Kernel& kernel) {
    return counts_in(kernel, {0, kernel.code.size()});
}

void print_counters(const std::vector<const Kernel*>& kernels) {
    std::println(stderr, "launches {:>13} lanes {:>12} {:>10} | {:>13} lanes {:>12} {:>10}", "issued", "f64",
                 "div, sqrt", "hottest loop", "f64", "div, sqrt");
    for (const Kernel* kernel : kernels) {
        std::print(stderr, "{:8}", kernel->launches);
        print(counts_of(*kernel));
        std::print(stderr, " |");
        print(counts_in(*kernel, hottest_loop(*kernel)));
        std::println(stderr, "  {}", kernel->name);
    }
}

std::string readable_name(Text mangled) {
    const std::unique_ptr<char, void (*)(void*)> full(
        abi::__cxa_demangle(std::string(mangled).c_str(), nullptr, nullptr, nullptr), std::free);
    if (!full || !mangled.starts_with("_Z")) return std::string(mangled);
    std::string name;
    for (const char* c = full.get(); *c != '\0'; ++c) {
        if (*c == ':') name.erase(name.find_last_of("<>(, ") + 1);
        if (*c != ':') name += *c;
    }
    if (name.starts_with("void ")) name.erase(0, 5);
    std::erase(name, ' ');
    return name.substr(0, std::min<std::size_t>(name.find('('), 80));
}

}  // namespace ptxrun
