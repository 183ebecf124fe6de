#pragma once

#include <chrono>
#include <cstddef>
#include <future>
#include <vector>

namespace pendula {

// Returns work(0) … work(count − 1), each from a thread of its own. Meanwhile the caller's thread calls `report` every
// 50 ms. If anything throws, `abandon` must make the threads end soon.
template <class Work, class Report, class Abandon>
auto await_threads(std::size_t count, const Work& work, const Report& report, const Abandon& abandon) {
    using Result = decltype(work(count));
    std::vector<std::future<Result>> threads;  // their destructors wait
    std::vector<Result> results;
    try {
        for (std::size_t i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, work, i));
        for (std::future<Result>& thread : threads) {
            while (thread.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) report();
            results.push_back(thread.get());
        }
    } catch (...) {
        abandon();
        throw;
    }
    return results;
}

}  // namespace pendula
