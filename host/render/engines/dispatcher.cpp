#include "host/render/engines/dispatcher.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>

#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/render/engines/gpu_pool.hpp"

namespace pendula {
namespace {

// About what it takes to load the driver and start a GPU. Work that ends sooner is not worth starting one for.
constexpr double start_seconds = 0.4;

class Dispatcher final : public Engine {
  public:
    Dispatcher(const Cpu& cpu, CpuRole role, const GpuRequest& request)
        : cpu_(cpu),
          role_(role),
          warn_(request.warn),
          cpu_engine_(open_cpu_engine(cpu.threads, cpu.target)),
          starter_(request, role == CpuRole::rival),
          pool_([this](const Gpu& gpu, const std::string& reason) { starter_.note_failure(gpu, reason); }) {}

    std::string backend() const override { return gpus_in_use().empty() ? "cpu" : "cuda"; }

    std::string description() const override {
        const std::string gpus = gpus_in_use();
        return gpus.empty() ? cpu_engine_->description() : gpus;
    }

    std::string remark() const override {
        const Starter::Status status = starter_.status();
        if (!status.failures.empty() || backend() == "cuda") return join(status.failures, "; ");
        if (!status.has_begun) return "too quick a job to need a GPU";
        return status.is_busy ? "CUDA is still starting" : "faster at this job than the GPU";
    }

    std::uint32_t batch_size() const override {
        const std::size_t gpus = std::min<std::size_t>(pool_.gpus().size(), 64);  // a tile's pixels must fit an int
        return gpus == 0 ? cpu_engine_->batch_size() : gpus * gpu_batch_size;
    }

    bool warm_up(const Job& job, double seconds) override {
        if (seconds < start_seconds) return false;
        start_more(job, batch_size() * 8.0);
        welcome(true);
        return std::exchange(has_grown_, false);
    }

    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) override {
        make_room(job, source, results);
        double cpu_seconds = seconds_on_cpu(job, source.size());
        for (double done = 0;;) {
            try {
                return run_on_best(job, source, results, control.part(done, 1 - done), cpu_seconds);
            } catch (const HandOver& hand_over) {
                done += (1 - done) * hand_over.done;
                cpu_seconds = std::min(cpu_seconds, hand_over.cpu_seconds);
            } catch (const CudaError&) {  // the pool has lost its last GPU
                replace_lost_gpus();
            }
        }
    }

    // Throws unless a GPU is at work afterwards.
    void start_now(bool needs_each) {
        welcome(true);
        starter_.is_quiet = needs_each;
        if (pool_.gpus().empty()) starter_.begin(needs_each, [](const std::vector<Gpu>&) { return true; });
        welcome(true);
        starter_.is_quiet = false;
        const std::vector<std::string> failures = starter_.status().failures;
        if (pool_.gpus().empty() || (needs_each && !failures.empty())) throw CudaError(join(failures, "; "));
        note_use(true);
    }

  private:
    // Ends a run, so that faster hardware can do it afresh.
    struct HandOver {
        double done;
        double cpu_seconds = infinity;  // for the whole run, if the CPU has just shown that
    };

    struct Choice {
        bool is_gpus;
        double seconds;  // by estimate
    };

    void replace_lost_gpus() {
        try {
            if (role_ != CpuRole::rival) start_now(false);
        } catch (const CudaError& error) {
            if (role_ == CpuRole::none) throw;
            role_ = CpuRole::rival;
            warn_(std::string(error.what()) + "; going on with the CPU");
        }
    }

    double seconds_on_cpu(const Job& job, double samples) const {
        return role_ == CpuRole::rival ? cpu_.speed(job.precision).seconds_for(job, samples) : infinity;
    }

    Choice best_for(const Job& job, double samples) const {
        const double on_gpus = age_.seconds() < gpus_rest_until_ ? infinity : seconds_on(pool_.gpus(), job, samples);
        const double on_cpu = seconds_on_cpu(job, samples);
        return {on_gpus <= on_cpu, std::min(on_gpus, on_cpu)};
    }

    // The work's length is judged by its progress, since most pendulums may finish long before t_max. Many short runs,
    // as in a movie or the viewer, count together. `cpu_seconds` is the most that the CPU should need for this one.
    std::uint64_t run_on_best(const Job& job, const Source& source, Results& results, const Control& control,
                              double cpu_seconds) {
        const double samples = source.size();
        welcome(false);
        const Choice choice = best_for(job, samples);
        const Stopwatch stopwatch;
        const auto watch = [&](double done) {
            control.report(done);
            const double seconds = stopwatch.seconds();
            const bool can_tell = seconds > 0.04;  // before that, it is mostly overhead
            const double seconds_left = can_tell ? seconds * (1 - done) / std::max(done, 0.01) : 0;
            if (std::max(seconds_worked_, seconds_left) > start_seconds) start_more(job, samples);
            welcome(false);
            if (best_for(job, samples).seconds < (1 - done) * choice.seconds)
                throw HandOver{done, can_tell && !choice.is_gpus ? seconds + seconds_left : infinity};

            // The estimate cannot see a GPU that another program keeps busy. The CPU goes on, until another try would
            // cost only a tenth of the time.
            if (choice.is_gpus && std::min(seconds, seconds_left) > std::max(cpu_seconds, 1.0)) {
                gpus_rest_until_ = age_.seconds() + 10 * seconds;
                throw HandOver{done};
            }
        };

        note_use(choice.is_gpus);
        const std::uint64_t steps = choice.is_gpus ? pool_.run(job, source, results, {control.stop, watch})
                                                   : cpu_engine_->run(job, source, results, {control.stop, watch});
        note_use(choice.is_gpus);
        seconds_worked_ += stopwatch.seconds();
        return steps;
    }

    // One GPU at first, which is enough for most work, and then the rest; but only if they would shorten such a run.
    void start_more(const Job& job, double samples) {
        const std::vector<Gpu> started = pool_.gpus();
        const double seconds_now = best_for(job, samples).seconds;
        starter_.begin(!started.empty(), [=](std::vector<Gpu> gpus) {
            gpus.insert(gpus.begin(), started.begin(), started.end());
            return seconds_on(gpus, job, samples) < 0.9 * seconds_now;
        });
    }

    // Takes in the GPUs that have started.
    void welcome(bool waits) {
        for (StartedGpu& started : starter_.take(waits)) {
            pool_.add(std::move(started.gpu), std::move(started.engine));
            has_grown_ = true;
            seconds_worked_ = 0;
        }
    }

    void note_use(bool is_gpus) {
        const std::scoped_lock lock(mutex_);
        if (!is_gpus || !pool_.gpus().empty()) gpus_in_use_ = is_gpus ? pool_.description() : "";
    }

    std::string gpus_in_use() const {
        const std::scoped_lock lock(mutex_);
        return gpus_in_use_;
    }

    Cpu cpu_;
    CpuRole role_;
    std::function<void(const std::string&)> warn_;
    std::unique_ptr<Engine> cpu_engine_;
    Starter starter_;
    GpuPool pool_;
    double seconds_worked_ = 0;  // in finished runs, since a GPU last started
    Stopwatch age_;
    double gpus_rest_until_ = 0;  // s of that age
    bool has_grown_ = false;      // since the last warm-up

    mutable std::mutex mutex_;  // guards the next, which other threads read
    std::string gpus_in_use_;   // their description; empty when the latest run was the CPU's
};

}  // namespace

std::unique_ptr<Engine> open_dispatcher(const Cpu& cpu, CpuRole role, const GpuRequest& request, bool needs_each) {
    auto engine = std::make_unique<Dispatcher>(cpu, role, request);
    if (role != CpuRole::rival) engine->start_now(needs_each);
    return engine;
}

}  // namespace pendula
