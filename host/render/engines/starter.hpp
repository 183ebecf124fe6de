// Finds and starts GPUs in the background, since that takes longer than many a map, and keeps a record of failures.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kernels/cuda/engine.hpp"

namespace pendula {

struct GpuRequest {
    std::function<std::vector<Gpu>()> find;  // at least one; throws `CudaError`
    CudaOptions options;
    std::function<void(const std::string&)> warn;  // called on any thread
};

struct StartedGpu {
    Gpu gpu;
    std::unique_ptr<Engine> engine;
};

// Any thread may ask for its status; the rest is for one.
class Starter {
  public:
    using Test = std::function<bool(const std::vector<Gpu>& waiting)>;

    // The loss of the last GPU is a warning only if the work `can_do_without`; otherwise it is the caller's error.
    Starter(GpuRequest request, bool can_do_without) : request_(std::move(request)), can_do_without_(can_do_without) {}

    // Waits for a start that is under way: the driver must not be torn down under it, and may be filling its cache.
    ~Starter();

    // Begins to start the fastest waiting GPU that works, or all of them, if they pass the test. Does nothing while an
    // earlier start has not been taken.
    void begin(bool all, const Test& is_worth_starting);

    // Those that have started since the last call.
    std::vector<StartedGpu> take(bool waits);

    void note_failure(const Gpu& gpu, const std::string& reason);

    struct Status {
        bool has_begun = false, is_busy = false;
        std::vector<std::string> failures;  // or the reason why there is no GPU
    };
    Status status() const;

    std::atomic<bool> is_quiet = false;  // for while any failure is the caller's error

  private:
    std::vector<StartedGpu> start(bool all, const Test& is_worth_starting);
    void find();
    StartedGpu open(const Gpu& gpu);  // with no engine if it fails
    void note_failure(const std::string& failure);

    GpuRequest request_;
    bool can_do_without_;
    std::optional<std::vector<Gpu>> waiting_;  // once found; the background's while `started_` is valid

    mutable std::mutex mutex_;  // guards the next two
    Status status_;
    int usable_ = 0;  // GPUs that have not failed

    std::future<std::vector<StartedGpu>> started_;  // last, since its destructor waits for the background
};

}  // namespace pendula
