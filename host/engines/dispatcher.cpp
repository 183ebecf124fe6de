#include "host/engines/dispatcher.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "host/stopwatch.hpp"

namespace pendula {
namespace {

class Dispatcher final : public Engine {
  public:
    Dispatcher(const Cpu& cpu, GpuRequest request)
        : cpu_(cpu), cpu_engine_(open_cpu_engine(cpu.threads, cpu.target)), request_(std::move(request)) {}

    std::string backend() const override { return latest()->backend(); }
    std::string description() const override { return latest()->description(); }

    std::string remark() const override {
        const std::scoped_lock lock(mutex_);
        return latest_ == cpu_engine_ ? why_cpu_ : latest_->remark();
    }

    // Work of several runs must be cut up before the first, so this waits to learn which GPUs there are.
    std::uint32_t batch_size(const Job& job, double samples) override {
        const std::uint32_t on_cpu = cpu_engine_->batch_size(job, samples);
        if (samples <= on_cpu || seconds_on_cpu(job, samples) < cuda_start_seconds) return on_cpu;
        start_cuda();
        try {
            const std::vector<Gpu> gpus = expected_gpus();
            return seconds_on(gpus, job, samples) < seconds_on_cpu(job, samples) ? batch_size_of(gpus) : on_cpu;
        } catch (const CudaError&) {
            return on_cpu;  // the starting thread finds the same, and reports it
        }
    }

    bool warm_up(double seconds) override {
        if (seconds < cuda_start_seconds) return false;
        start_cuda();
        const bool was_cold = starter_.joinable();
        if (was_cold) starter_.join();
        const std::shared_ptr<GpuPool> pool = ready_pool();
        return pool && (was_cold || pool->warm_up(seconds));
    }

    std::uint64_t run(const Job& job, const Source& source, std::span<double> values, const Control& control) override {
        double done = 0;
        if (!gpus_would_win(job, source, done)) {
            try {
                return run_on_cpu(job, source, values, control);
            } catch (const HandOver& hand_over) {
                done = hand_over.done;
            }
        }
        try {
            return use(ready_pool()).run(job, source, values, control.part(done, 1 - done));
        } catch (const CudaError& error) {
            give_up_cuda(error);
            return use(cpu_engine_).run(job, source, values, control);
        }
    }

  private:
    // Ends a run on the CPU, so that GPUs which have just become ready can do it afresh.
    struct HandOver {
        double done;
    };

    double seconds_on_cpu(const Job& job, double samples) const {
        return cpu_.speed(job.precision).seconds_for(job, samples);
    }

    // Whether they would finish all of it before the CPU finishes the rest.
    bool gpus_would_win(const Job& job, const Source& source, double done) const {
        const std::shared_ptr<GpuPool> pool = ready_pool();
        const double samples = sample_count(source);
        return pool && seconds_on(pool->gpus(), job, samples) < (1 - done) * seconds_on_cpu(job, samples);
    }

    // The job's size is judged by the CPU's progress, since most pendulums may finish long before t_max. Many short
    // runs, as in a movie or the viewer, count together.
    std::uint64_t run_on_cpu(const Job& job, const Source& source, std::span<double> values, const Control& control) {
        const Stopwatch stopwatch;
        const double earlier_seconds = cpu_seconds_;
        const auto watch = [&](double done) {
            control.report(done);
            const double seconds = stopwatch.seconds();
            cpu_seconds_ = earlier_seconds + seconds;
            const double seconds_left = done > 0 ? seconds * (1 - done) / done : seconds;
            if (std::max(earlier_seconds, seconds_left) > cuda_start_seconds) start_cuda();
            if (gpus_would_win(job, source, done)) throw HandOver{done};
        };
        return use(cpu_engine_).run(job, source, values, {control.stop, watch});
    }

    void start_cuda() {
        if (std::exchange(was_started_, true)) return;
        set_pool(nullptr, "CUDA is still starting");
        starter_ = std::jthread([this] {
            try {
                set_pool(std::make_shared<GpuPool>(request_), "faster at this job than the GPU, by estimate");
            } catch (const NoGpu& absence) {
                set_pool(nullptr, absence.what());
            } catch (const std::exception& error) {
                give_up_cuda(error);
            }
        });
    }

    void give_up_cuda(const std::exception& error) {
        has_failed_ = true;
        set_pool(nullptr, error.what());
        request_.warn(std::string(error.what()) + "; going on with the CPU");
    }

    // Those that work, or that may once they have started.
    std::vector<Gpu> expected_gpus() const {
        if (const std::shared_ptr<GpuPool> pool = ready_pool()) return pool->gpus();
        return has_failed_ ? std::vector<Gpu>{} : request_.find();
    }

    void set_pool(std::shared_ptr<GpuPool> pool, std::string why_cpu) {
        const std::scoped_lock lock(mutex_);
        pool_ = std::move(pool);
        why_cpu_ = std::move(why_cpu);
    }

    std::shared_ptr<GpuPool> ready_pool() const {
        const std::scoped_lock lock(mutex_);
        return pool_;
    }

    Engine& use(std::shared_ptr<Engine> engine) {
        const std::scoped_lock lock(mutex_);
        latest_ = std::move(engine);
        return *latest_;
    }

    std::shared_ptr<const Engine> latest() const {
        const std::scoped_lock lock(mutex_);
        return latest_;
    }

    const Cpu cpu_;
    const std::shared_ptr<Engine> cpu_engine_;
    const GpuRequest request_;
    double cpu_seconds_ = 0;  // over all runs
    bool was_started_ = false;
    std::atomic<bool> has_failed_ = false;

    mutable std::mutex mutex_;       // guards the next three, for the starter and for whoever describes the engine
    std::shared_ptr<GpuPool> pool_;  // null until a GPU has passed its self-test, and once all have failed
    std::shared_ptr<Engine> latest_ = cpu_engine_;
    std::string why_cpu_ = "too quick a job to need a GPU";

    std::jthread starter_;  // last, so that it ends before the rest goes
};

}  // namespace

std::unique_ptr<Engine> open_dispatcher(const Cpu& cpu, const GpuRequest& request) {
    return std::make_unique<Dispatcher>(cpu, request);
}

}  // namespace pendula
