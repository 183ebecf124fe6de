// pendula devices
#include <fmt/core.h>

#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/text.hpp"
#include "kernels/cpu/engine.hpp"
#include "kernels/cuda/engine.hpp"

namespace pendula::cli {
namespace {

void list_gpu(int device) {
    try {
        print(fmt::format("cuda {}  {}\n", device, open_cuda_engine(device)->description()));
    } catch (const CudaError& error) {
        print(fmt::format("cuda {}  unavailable: {}\n", device, error.what()));
    }
}

void run_devices(const Arguments& /*arguments*/) {
    print(fmt::format("cpu     {} (--simd takes {})\n", open_cpu_engine()->description(),
                      alternatives(names_of(cpu_targets()))));
    try {
        const int count = cuda_device_count();
        for (int device = 0; device < count; ++device) list_gpu(device);
    } catch (const CudaError& error) {
        print(fmt::format("cuda    unavailable: {}\n", error.what()));
    }
    print(fmt::format("auto    uses {}\n", open_engine().engine->backend()));
}

}  // namespace

Command devices_command() {
    return {"devices",
            {"pendula devices",
             "List the engines that work on this machine.\nCUDA_VISIBLE_DEVICES chooses among several GPUs."},
            run_devices};
}

}  // namespace pendula::cli
