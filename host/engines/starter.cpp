#include "host/engines/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace pendula {

void Starter::begin(std::size_t count, const Test& is_worth_starting) {
    if (started_.valid() || (waiting_ && (waiting_->empty() || !is_worth_starting(*waiting_)))) return;
    const std::scoped_lock lock(mutex_);
    status_.has_begun = status_.is_busy = true;
    started_ = std::async(std::launch::async, [this, count, is_worth_starting] {
        std::vector<StartedGpu> started = start(count, is_worth_starting);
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

std::vector<StartedGpu> Starter::start(std::size_t count, const Test& is_worth_starting) {
    if (!waiting_) find();
    std::vector<StartedGpu> started;
    while (started.size() < count && !waiting_->empty() && (!started.empty() || is_worth_starting(*waiting_))) {
        const auto fastest = std::ranges::max_element(*waiting_, {}, [](const Gpu& gpu) { return gpu.f32.rate; });
        const Gpu gpu = *fastest;
        waiting_->erase(fastest);
        try {
            started.push_back({gpu, open_cuda_engine(gpu, request_.options)});
        } catch (const CudaError& error) {
            note_failure(gpu, error.what());
        }
    }
    return started;
}

void Starter::find() {
    waiting_.emplace();
    try {
        waiting_ = request_.find();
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
    request_.on_failure(failure, is_any_left);
}

Starter::Status Starter::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

}  // namespace pendula
