// pendula devices
#include <fmt/format.h>

#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/plan/plan.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/engines/gpu_pool.hpp"

namespace pendula::cli {
namespace {

// Of a long flip map.
Job typical_job(Precision precision) {
    return draft_plan({{"precision", precision_name(precision)}}).job;
}

template <class Device>
std::string speed_text(const Device& device) {
    const auto steps_in = [&](Precision precision) {
        return count_text(device.speed(precision).rate / operations_a_step(typical_job(precision)));
    };
    return fmt::format("        by estimate, {} flip steps/s in f32 and {} in f64\n", steps_in(Precision::f32),
                       steps_in(Precision::f64));
}

// Returns those that work.
std::vector<Gpu> list_gpus() {
    std::vector<Gpu> working;
    for (const Gpu& gpu : find_gpus()) {
        try {
            open_cuda_engine(gpu);
            print(fmt::format("cuda {}  {}: passed the self-test\n{}", gpu.index, gpu.description(), speed_text(gpu)));
            working.push_back(gpu);
        } catch (const CudaError& error) {
            print(fmt::format("cuda {}  unavailable: {}: {}\n", gpu.index, gpu.description(), error.what()));
        }
    }
    return working;
}

void run_devices(const Arguments& /*arguments*/) {
    const Cpu cpu;
    print(fmt::format("cpu     {} (--simd takes {})\n{}", open_cpu_engine()->description(),
                      alternatives(names_of(cpu_targets())), speed_text(cpu)));
    std::vector<Gpu> gpus;
    try {
        gpus = list_gpus();
    } catch (const CudaError& error) {
        print(fmt::format("cuda    unavailable: {}\n", error.what()));
    }

    std::vector<std::string> won;
    for (const Precision precision : {Precision::f32, Precision::f64}) {
        const Job job = typical_job(precision);
        if (seconds_on(gpus, job, gpu_batch_size) < cpu.speed(precision).seconds_for(job, gpu_batch_size))
            won.emplace_back(precision_name(precision));
    }
    print(won.empty()
              ? "auto    uses cpu\n"
              : fmt::format("auto    uses cuda for long jobs in {}, and the CPU for the rest\n", join(won, " or ")));
}

}  // namespace

Command devices_command() {
    return {
        "devices",
        {"pendula devices", "List the engines on this machine, and test each GPU.\n--devices takes the GPUs' numbers."},
        run_devices};
}

}  // namespace pendula::cli
