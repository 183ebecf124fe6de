// A machine's GPUs as one engine. It starts only as many as the work is worth, and goes on without any that fail.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kernels/cuda/engine.hpp"

namespace pendula {

// About what it takes to load the driver and start a GPU. Work that ends sooner is not worth starting one for.
inline constexpr double cuda_start_seconds = 0.4;

struct GpuRequest {
    std::function<std::vector<Gpu>()> find;  // at least one; throws `CudaError`
    CudaOptions options;
    std::function<void(const std::string&)> warn;  // of a GPU that has failed
    bool needs_each = false;                       // all start at once, and none may fail to
};

// An estimate for these GPUs together, if every pendulum ran to t_max.
double seconds_on(const std::vector<Gpu>& gpus, const Job& job, double samples);

std::uint32_t batch_size_of(const std::vector<Gpu>& gpus);

// The constructor and `run` throw `CudaError` once no GPU is left.
class GpuPool final : public Engine {
  public:
    explicit GpuPool(GpuRequest request);

    std::string backend() const override { return "cuda"; }
    std::string description() const override;
    std::string remark() const override;
    std::uint32_t batch_size(const Job& /*job*/, double /*samples*/) override { return batch_size_of(gpus()); }
    bool warm_up(double seconds) override;
    std::uint64_t run(const Job& job, const Source& source, std::span<double> values, const Control& control) override;

    // Those that have not failed.
    std::vector<Gpu> gpus() const;

  private:
    struct Member {
        Gpu gpu;
        std::unique_ptr<Engine> engine;  // null until it is first needed
        double efficiency = 1;           // its speed beside the others, as measured, over the estimate

        bool is_started() const { return engine != nullptr; }
        double rate(const Job& job) const { return efficiency * gpu.speed(job.precision).rate; }
    };

    void start_members(std::size_t count);
    Engine& started(Member& member);
    void drop(const Member& member, const std::string& reason);
    std::vector<Member*> team_for(const Job& job, double samples);
    std::uint64_t run_together(const std::vector<Member*>& team, const Job& job, const Source& source,
                               std::span<double> values, const Control& control);

    GpuRequest request_;
    std::list<Member> members_;
    std::vector<std::string> failures_;
    double seconds_asked_ = 0;  // of one GPU, by estimate, over all runs
    mutable std::mutex mutex_;  // held to change the members or the failures, which other threads describe
};

}  // namespace pendula
