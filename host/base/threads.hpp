// The one pool of threads, on which the engines, painting and planning all run.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <limits>

namespace pendula {

// The number of processors that this process may run on.
int available_threads();

// The most threads that work outside an engine may use, as painting and planning do. A program sets it once.
inline std::atomic<int> thread_limit = std::numeric_limits<int>::max();

int worker_threads();

// Calls body(0) … body(count − 1), on as many threads as give each at least `grain` calls.
void parallel_for(int count, int grain, const std::function<void(int)>& body);

// Work that goes on beside the caller's own, one task at a time: the second stage of a pipeline. Declare it after what
// its tasks use, since it waits for the last when it ends.
class SecondStage {
  public:
    SecondStage() = default;
    SecondStage(const SecondStage&) = delete;
    SecondStage& operator=(const SecondStage&) = delete;
    ~SecondStage();

    // Both wait for the task before, and throw what that has.
    void start(std::function<void()> task);
    void wait();

  private:
    std::future<void> running_;
};

// Calls work(0) … work(count − 1), all at once. Meanwhile the caller's thread calls `report` every 50 ms. If anything
// throws, `abandon` must make the work end soon.
void run_together(
    int count, const std::function<void(int)>& work, const std::function<void()>& report = [] {},
    const std::function<void()>& abandon = [] {});

}  // namespace pendula
