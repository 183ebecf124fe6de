#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <limits>
#include <vector>

#include "kernels/cpu/engine.hpp"

namespace pendula {

// The most threads that work outside an engine may use, as painting and planning do. A program sets it once, from
// --threads.
inline std::atomic<int> thread_limit = std::numeric_limits<int>::max();

inline int worker_threads() {
    return std::min(available_threads(), thread_limit.load());
}

// Calls body(0) … body(count − 1), on as many threads as give each at least `grain` calls.
template <class Body>
void parallel_for(int count, int grain, const Body& body) {
    const int threads = std::clamp(count / std::max(grain, 1), 1, worker_threads());
    const auto run_share = [&](long long share) {
        const auto end = static_cast<int>((share + 1) * count / threads);
        for (auto i = static_cast<int>(share * count / threads); i < end; ++i) body(i);
    };
    std::vector<std::future<void>> others;
    for (int share = 1; share < threads; ++share) others.push_back(std::async(std::launch::async, run_share, share));
    run_share(0);
    for (auto& other : others) other.get();
}

}  // namespace pendula
