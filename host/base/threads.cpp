#include "host/base/threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace pendula {
namespace {

// Asio's queue of tasks, with a new thread whenever none is idle. So no task waits for another: the viewer's map goes
// on beside an export, and each GPU has a thread that waits for it.
class ThreadPool {
  public:
    // It is never destroyed, since its threads live to the end. A forked child has none of them, and starts afresh.
    static ThreadPool& shared() {
        static ThreadPool* pool = [] {
            pthread_atfork(nullptr, nullptr, [] { pool = new ThreadPool; });
            return new ThreadPool;
        }();
        return *pool;
    }

    std::future<void> start(std::function<void()> work) {
        std::packaged_task<void()> task(std::move(work));
        std::future<void> done = task.get_future();
        const std::scoped_lock lock(mutex_);
        if (tasks_ == threads_) {
            std::thread([this] { queue_.run(); }).detach();
            ++threads_;
        }
        ++tasks_;
        boost::asio::post(queue_, [this, task = std::move(task)]() mutable {
            task();
            const std::scoped_lock lock(mutex_);
            --tasks_;
        });
        return done;
    }

  private:
    boost::asio::io_context queue_;
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keeps_threads_{queue_.get_executor()};
    std::mutex mutex_;
    int threads_ = 0, tasks_ = 0;
};

// Runs work(first) … work(count − 1) on the pool, and `meanwhile` here with their futures. Returns or throws only once
// all have ended.
template <class Meanwhile>
void with_tasks(int first, int count, const std::function<void(int)>& work, const std::function<void()>& abandon,
                const Meanwhile& meanwhile) {
    std::vector<std::future<void>> tasks;
    tasks.reserve(count);
    try {
        for (int index = first; index < count; ++index)
            tasks.push_back(ThreadPool::shared().start([&work, index] { work(index); }));
        meanwhile(tasks);
    } catch (...) {
        abandon();
        for (const std::future<void>& task : tasks) {
            if (task.valid()) task.wait();
        }
        throw;
    }
}

}  // namespace

int available_threads() {
#ifdef __linux__
    if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int worker_threads() {
    return std::min(available_threads(), thread_limit.load());
}

void parallel_for(int count, int grain, const std::function<void(int)>& body) {
    const int threads = std::clamp(count / std::max(grain, 1), 1, worker_threads());
    const int stride =
        std::max(1, count / (16 * threads));  // calls differ in cost, so they are claimed a few at a time
    std::atomic<std::int64_t> next = 0;
    const std::function<void(int)> run_share = [&](int /*thread*/) {
        for (std::int64_t first = 0; (first = next.fetch_add(stride)) < count;) {
            for (auto i = static_cast<int>(first); i < std::min<std::int64_t>(first + stride, count); ++i) body(i);
        }
    };
    with_tasks(
        1, threads, run_share, [&] { next = count; },
        [&](auto& others) {
            run_share(0);
            for (std::future<void>& other : others) other.get();
        });
}

SecondStage::~SecondStage() {
    if (running_.valid()) running_.wait();
}

void SecondStage::start(std::function<void()> task) {
    wait();
    if (worker_threads() == 1) return task();
    running_ = ThreadPool::shared().start(std::move(task));
}

void SecondStage::wait() {
    if (running_.valid()) running_.get();
}

void run_together(int count, const std::function<void(int)>& work, const std::function<void()>& report,
                  const std::function<void()>& abandon) {
    with_tasks(0, count, work, abandon, [&](auto& tasks) {
        for (std::future<void>& task : tasks) {
            while (task.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) report();
            task.get();
        }
    });
}

}  // namespace pendula
