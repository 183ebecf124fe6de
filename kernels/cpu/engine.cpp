#include "kernels/cpu/engine.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

namespace pendula {
namespace {

class CpuEngine final : public Engine {
  public:
    CpuEngine(int threads, const CpuTarget& target) : threads_(threads), target_(target) {}

    std::string backend() const override { return "cpu"; }

    std::string description() const override {
        return std::string(target_.name) + ", " + std::to_string(threads_) + (threads_ == 1 ? " thread" : " threads");
    }

    std::uint32_t batch_size() const override { return std::clamp(threads_, 8, 128) << 17; }

    std::uint64_t run(const Job& job, const Source& source, std::span<double> values, const Control& control) override {
        const std::uint32_t samples = sample_count(source);
        if (samples == 0) return 0;
        const int threads = static_cast<int>(std::min<std::uint32_t>(threads_, (samples + 15) / 16));
        Feed feed(samples, threads);
        const std::stop_callback abandon_on_stop(control.stop, [&] { feed.abandon(); });

        std::vector<std::future<std::uint64_t>> workers;  // their destructors wait
        std::uint64_t steps = 0;
        try {
            for (int i = 0; i < threads; ++i) {
                workers.push_back(
                    std::async(std::launch::async, [&] { return target_.work(job, source, feed, values.data()); }));
            }
            for (auto& worker : workers) {
                while (worker.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
                    control.report(feed.share_done());
                }
                steps += worker.get();
            }
        } catch (...) {
            feed.abandon();
            throw;
        }
        control.report(1);
        return steps;
    }

  private:
    int threads_;
    CpuTarget target_;
};

std::vector<CpuTarget> supported_targets() {
    std::vector<CpuTarget> targets;
#if defined(PENDULA_SCALAR_ONLY)
#elif defined(__x86_64__)
    // Below AVX2 there is no fused multiply-add, so vectors could not give the same bits.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
#ifndef PENDULA_SANITIZE
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw")) {
            targets.push_back(make_cpu_target<InstructionSet::avx512>());
        }
#endif
        targets.push_back(make_cpu_target<InstructionSet::avx2>());
    }
#elif defined(__aarch64__)
    targets.push_back(make_cpu_target<InstructionSet::neon>());
#endif
    targets.push_back(make_cpu_target<InstructionSet::scalar>());
    return targets;
}

}  // namespace

const std::vector<CpuTarget>& cpu_targets() {
    static const std::vector<CpuTarget> targets = supported_targets();
    return targets;
}

int available_threads() {
#ifdef __linux__
    if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::unique_ptr<Engine> open_cpu_engine(int threads, const CpuTarget& target) {
    return std::make_unique<CpuEngine>(threads, target);
}

}  // namespace pendula
