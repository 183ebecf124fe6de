// The GPUs that have started, working as one. It goes on without any that fail.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "kernels/cuda/engine.hpp"

namespace pendula {

// An estimate for these GPUs together, if every pendulum ran to t_max. Infinite for none.
double seconds_on(const std::vector<Gpu>& gpus, const Job& job, double samples);

class GpuPool {
  public:
    using OnLoss = std::function<void(const Gpu&, const std::string& reason)>;

    explicit GpuPool(OnLoss on_loss) : on_loss_(std::move(on_loss)) {}

    // A run's progress callback may call it; the newcomer joins the next run.
    void add(Gpu gpu, std::unique_ptr<Engine> engine) { members_.push_back({std::move(gpu), std::move(engine)}); }

    std::vector<Gpu> gpus() const;
    std::string description() const;

    // As `Engine::run`. Throws `CudaError` when it has lost its last GPU.
    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control);

  private:
    struct Member {
        Gpu gpu;
        std::unique_ptr<Engine> engine;
        double efficiency = 1;  // its measured speed beside the others, over the estimate

        double rate(const Job& job) const { return efficiency * gpu.speed(job.precision).rate; }
    };

    void drop(const Member& member, const std::string& reason);
    std::vector<Member*> team_for(const Job& job, double samples);
    std::uint64_t run_on_team(const std::vector<Member*>& team, const Job& job, const Source& source, Results& results,
                              const Control& control);

    OnLoss on_loss_;
    std::list<Member> members_;
};

}  // namespace pendula
