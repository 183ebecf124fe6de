// The computer that ptxrun pretends to be: its driver and its cards, what goes wrong with them, and what they have
// seen. The environment describes it (see README.md). A test may replace it while no CUDA call is under way.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

namespace ptxrun {

// What rcp.approx.f32 gives. The ISA promises 1 ulp, so hardware may round the true value down or up. The outer two
// are a whole ulp from the nearest float, which breaks that promise.
enum class Estimate : std::uint8_t { one_below, down, nearest, up, one_above };

inline constexpr std::int64_t never = -1;

struct Card {
    std::string name = "ptxrun";
    int architecture = 80;
    int processors = 4;
    double clock = 1.5e9;  // Hz
    int f64_ratio = 2;     // f32 operations in the time of one in f64
    std::size_t memory = std::size_t{4} << 30;

    // Whether events see the time that such a card would take, rather than the interpreter's.
    bool is_timed = false;

    Estimate reciprocal = Estimate::nearest;
    cudaError_t launch_error = cudaSuccess;  // such as the lack of a kernel image
    std::int64_t launches_until_lost = never;

    // Allocations past this total fail, although the memory shows as free: another program has just taken it.
    std::size_t allocatable = std::numeric_limits<std::size_t>::max();

    struct Record {
        bool was_selected = false;
        std::size_t bytes_held = 0, most_bytes_held = 0;
        int launches = 0;
        double seconds = 0, longest_launch = 0;  // that such a card would take
        std::set<cudaStream_t> streams;          // that were given work
        std::set<int> priorities;                // of those
    } seen;

    double warp_instructions_a_second() const;
};

struct Computer {
    int driver_version = CUDART_VERSION;  // 0 for no driver
    std::vector<Card> cards{Card{}};
    double start_seconds = 0;  // that the first use of each card takes

    // The call after so many fails. As on hardware, a wait, or a sound launch of loaded code, fails only with the
    // loss of its card.
    std::int64_t calls_until_fault = never;
    std::string failed_call;  // its signature
};

Computer& computer();

// The calling thread's, as cudaSetDevice chose it.
int& current_index();
Card& current_card();

}  // namespace ptxrun
