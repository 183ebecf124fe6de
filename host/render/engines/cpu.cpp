#include "host/render/engines/cpu.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>

#include "host/base/text.hpp"
#include "kernels/cpu/typed.hpp"

namespace pendula {
namespace {

class CpuEngine final : public Engine {
  public:
    CpuEngine(int threads, const CpuTarget& target) : threads_(threads), target_(target) {}

    std::string backend() const override { return "cpu"; }

    std::string description() const override {
        return std::string(target_.name) + ", " + counted(threads_, "thread") +
               (cpu_targets().size() == 1 ? "; slow, as this processor lacks AVX2 with FMA" : "");
    }

    std::uint32_t batch_size() const override { return std::clamp(threads_, 8, 128) << 17; }

    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) override {
        make_room(job, source, results);
        const std::uint32_t samples = source.size();
        if (samples == 0) return 0;
        const int threads = static_cast<int>(std::min<std::uint32_t>(threads_, (samples + 15) / 16));
        Feed feed(samples, threads);
        const std::stop_callback abandon_on_stop(control.stop, [&] { feed.abandon(); });

        std::vector<std::uint64_t> steps(threads);
        run_together(
            threads,
            [&](int thread) {
                steps[thread] = job.typed != nullptr ? work_on_typed(target_.set, job, source, feed, results.arrays())
                                                     : target_.work(job, source, feed, results.arrays());
            },
            [&] { control.report(feed.share_done()); }, [&] { feed.abandon(); });
        control.report(1);
        return std::reduce(steps.begin(), steps.end());
    }

  private:
    int threads_;
    CpuTarget target_;
};

// Two threads on one core share its vector units, which one thread nearly fills.
double available_cores() {
    static const bool has_smt = std::ifstream("/sys/devices/system/cpu/smt/active").get() == '1';
    return std::max(1.0, available_threads() / (has_smt ? 2.0 : 1.0));
}

}  // namespace

// The rates are those of docs/performance.md, which differ little between processors with the same vectors.
Speed Cpu::speed(Precision precision) const {
    const bool is_scalar = target.f64_lanes == 1;
    const int lanes = target.f64_lanes * (precision == Precision::f32 && !is_scalar ? 2 : 1);
    const double lane_rate = is_scalar ? 0.8e9 : 6e9;  // the scalar path calls libm for each fused multiply-add
    const double cores = std::min<double>(threads, available_cores());
    constexpr double vectors_in_flight = 3;
    return {cores * lanes * lane_rate, cores * lanes * vectors_in_flight, 0};
}

std::unique_ptr<Engine> open_cpu_engine(int threads, const CpuTarget& target) {
    return std::make_unique<CpuEngine>(threads, target);
}

}  // namespace pendula
