// Finds and starts GPUs in the background, since that takes longer than many a map, and keeps a record of failures.
#pragma once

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

    // Is told of each failure, on any thread, and whether any GPU is left.
    std::function<void(const std::string& failure, bool is_any_left)> on_failure;
};

struct StartedGpu {
    Gpu gpu;
    std::unique_ptr<Engine> engine;
};

// Any thread may call the last two members; the rest are for one.
class Starter {
  public:
    using Test = std::function<bool(const std::vector<Gpu>& waiting)>;

    explicit Starter(GpuRequest request) : request_(std::move(request)) {}

    // Begins to start the `count` fastest that work, of those still waiting, if they pass the test. Does nothing while
    // an earlier start has not been taken.
    void begin(std::size_t count, const Test& is_worth_starting);

    // Those that have started since the last call.
    std::vector<StartedGpu> take(bool waits);

    void note_failure(const Gpu& gpu, const std::string& reason);

    struct Status {
        bool has_begun = false, is_busy = false;
        std::vector<std::string> failures;  // or the reason why there is no GPU
    };
    Status status() const;

  private:
    std::vector<StartedGpu> start(std::size_t count, const Test& is_worth_starting);
    void find();
    void note_failure(const std::string& failure);

    GpuRequest request_;
    std::optional<std::vector<Gpu>> waiting_;  // once found; the background's while `started_` is valid

    mutable std::mutex mutex_;  // guards the next two
    Status status_;
    int usable_ = 0;  // GPUs that have not failed

    std::future<std::vector<StartedGpu>> started_;  // last, since its destructor waits for the background
};

}  // namespace pendula
