#include "host/render/engines/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "host/base/threads.hpp"

namespace pendula {

Starter::~Starter() {
    if (started_.valid() && started_.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
        request_.warn(
            "CUDA is still starting, and must finish that before it can be closed; nothing else is left to do");
}

void Starter::begin(bool all, const Test& is_worth_starting) {
    if (started_.valid() || (waiting_ && (waiting_->empty() || !is_worth_starting(*waiting_)))) return;
    const std::scoped_lock lock(mutex_);
    status_.has_begun = status_.is_busy = true;
    started_ = std::async(std::launch::async, [this, all, is_worth_starting] {
        std::vector<StartedGpu> started = start(all, is_worth_starting);
        const std::scoped_lock done(mutex_);
        status_.is_busy = false;
        return started;
    });
}

std::vector<StartedGpu> Starter::take(bool waits) {
    if (!started_.valid()) return {};
    if (!waits && started_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
    return started_.get();
}

std::vector<StartedGpu> Starter::start(bool all, const Test& is_worth_starting) {
    if (!waiting_) find();
    std::vector<StartedGpu> started;
    while (started.empty() && !waiting_->empty() && is_worth_starting(*waiting_)) {
        const std::size_t count = all ? waiting_->size() : 1;
        started.resize(count);
        run_together(static_cast<int>(count), [&](int i) { started[i] = open((*waiting_)[i]); });
        waiting_->erase(waiting_->begin(), waiting_->begin() + count);
        std::erase_if(started, [](const StartedGpu& each) { return !each.engine; });
    }
    return started;
}

StartedGpu Starter::open(const Gpu& gpu) {
    try {
        return {gpu, open_cuda_engine(gpu, request_.options)};
    } catch (const CudaError& error) {
        note_failure(gpu, error.what());
        return {gpu, nullptr};
    }
}

void Starter::find() {
    waiting_.emplace();
    try {
        waiting_ = request_.find();
        std::ranges::sort(*waiting_, {}, [](const Gpu& gpu) { return std::pair{-gpu.f32.rate, gpu.index}; });
        const std::scoped_lock lock(mutex_);
        usable_ = static_cast<int>(waiting_->size());
    } catch (const NoGpu& absence) {
        const std::scoped_lock lock(mutex_);
        status_.failures.emplace_back(absence.what());
    } catch (const CudaError& error) {
        note_failure(error.what());
    }
}

void Starter::note_failure(const Gpu& gpu, const std::string& reason) {
    note_failure(fmt::format("GPU {} ({}): {}", gpu.index, gpu.description(), reason));
}

void Starter::note_failure(const std::string& failure) {
    std::unique_lock lock(mutex_);
    status_.failures.push_back(failure);
    const bool is_any_left = --usable_ > 0;
    lock.unlock();
    if (!is_quiet && (is_any_left || can_do_without_))
        request_.warn(failure + (is_any_left ? "; going on without it" : "; going on with the CPU"));
}

Starter::Status Starter::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

}  // namespace pendula
