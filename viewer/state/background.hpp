// A thread that always works on the newest request, so that drawing never waits for computing.
#pragma once

#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "host/base/error.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula::viewer {

// Tells the window, from any thread, that there is something new to draw.
using Wake = std::function<void()>;

template <class Result>
class Background {
  public:
    using Publish = std::function<void(Result)>;
    using Task = std::function<void(const Control&, const Publish&)>;

    explicit Background(Wake wake)
        : wake_(std::move(wake)), thread_([this](const std::stop_token& quit) { serve(quit); }) {}
    ~Background() { cancel(); }

    // Cancels the task that runs or waits.
    void submit(Task task) {
        const std::scoped_lock lock(mutex_);
        stop_.request_stop();
        waiting_ = std::move(task);
        changed_.notify_all();
    }

    void cancel() { submit(nullptr); }

    // What has been published since the last call, oldest first. Waits at most `patience` for the task to end.
    std::vector<Result> take(std::chrono::milliseconds patience = {}) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, patience, [this] { return !is_running_ && !waiting_; });
        return std::exchange(results_, {});
    }

    // The message of a task that threw.
    std::optional<std::string> take_error() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(error_, std::nullopt);
    }

    bool is_busy() const {
        const std::scoped_lock lock(mutex_);
        return is_running_ || waiting_ || !results_.empty();
    }

    double progress() const { return progress_; }

  private:
    void serve(const std::stop_token& quit) {
#ifdef __linux__
        setpriority(PRIO_PROCESS, 0, 15);  // of this thread and those that it starts: software GL needs the cores first
#endif
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, quit, [this] { return waiting_ != nullptr; })) {
            const Task task = std::exchange(waiting_, nullptr);
            stop_ = {};
            const Control control{stop_.get_token(), [this](double share) { progress_ = share; }};
            is_running_ = true;
            progress_ = 0;
            lock.unlock();
            std::optional<std::string> error = run(task, control);
            lock.lock();
            if (error && !control.stop.stop_requested()) error_ = std::move(error);
            is_running_ = false;
            changed_.notify_all();
            wake_();
        }
    }

    std::optional<std::string> run(const Task& task, const Control& control) {
        try {
            task(control, [this](Result result) {
                const std::scoped_lock lock(mutex_);
                results_.push_back(std::move(result));
                wake_();
            });
            return std::nullopt;
        } catch (const std::exception& error) {
            return message_of(error);
        }
    }

    Wake wake_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    Task waiting_;
    bool is_running_ = false;
    std::stop_source stop_;
    std::vector<Result> results_;
    std::optional<std::string> error_;
    std::atomic<double> progress_ = 0;
    std::jthread thread_;  // last, so that it ends before the rest goes
};

}  // namespace pendula::viewer
