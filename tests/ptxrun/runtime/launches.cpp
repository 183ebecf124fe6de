// The calls that describe and launch a kernel.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include "tests/ptxrun/counters.hpp"
#include "tests/ptxrun/machine.hpp"
#include "tests/ptxrun/memory.hpp"
#include "tests/ptxrun/runtime/calls.hpp"
#include "tests/ptxrun/runtime/libraries.hpp"

namespace ptxrun {
namespace {

constexpr std::size_t parameter_limit = 32764;  // bytes

struct Configuration {
    dim3 grid, block;
    std::size_t shared;
    cudaStream_t stream;
};

thread_local std::vector<Configuration> configurations;

void check_shape(const Kernel& kernel, Shape grid, Shape block, std::size_t shared) {
    const cudaDeviceProp limits = properties_of(current_card());
    for (int axis = 0; axis < 3; ++axis) {
        require(grid[axis] >= 1 && std::cmp_less_equal(grid[axis], limits.maxGridSize[axis]) && block[axis] >= 1 &&
                    std::cmp_less_equal(block[axis], limits.maxThreadsDim[axis]) &&
                    (kernel.required_shape.empty() || kernel.required_shape[axis] == block[axis]),
                cudaErrorInvalidConfiguration, kernel.name + ": bad shape of grid or block");
    }
    require(block[0] * block[1] * block[2] <= kernel.max_threads, cudaErrorInvalidConfiguration,
            kernel.name + ": too many threads in a block");
    require(shared <= kernel.dynamic_shared_limit, cudaErrorInvalidValue, kernel.name + ": too much shared memory");
    require(kernel.param_bytes <= parameter_limit, cudaErrorInvalidValue, kernel.name + ": parameters too large");
}

// The card's kernel, unless it cannot run the program's code.
Kernel& loaded_kernel(const void* key) {
    require(working_card().launch_error == cudaSuccess, current_card().launch_error);
    return kernel_at(key);
}

void note_first_launch(const Kernel& kernel) {
    static auto& launched = *new std::vector<const Kernel*>;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment
    if (launched.empty() && std::getenv("PTXRUN_COUNTERS") != nullptr) std::atexit([] { print_counters(launched); });
    launched.push_back(&kernel);
}

// The time that the card would have taken for all the kernel's launches, were it always full.
double seconds_on(const Card& card, const Kernel& kernel) {
    constexpr int operations_a_division = 10;
    const Counts counts = counts_of(kernel);
    const u64 f64 = counts.f64 + (operations_a_division - 1) * counts.f64_divisions;
    return static_cast<double>(counts.issued - counts.f64 + f64 * card.f64_ratio) / card.warp_instructions_a_second();
}

}  // namespace

extern "C" {

// The hooks behind <<<…>>>.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations.push_back({grid, block, shared, stream});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
    const Configuration& last = configurations.back();
    std::tie(*grid, *block, *shared, *stream) = std::tie(last.grid, last.block, last.shared, last.stream);
    configurations.pop_back();
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
    return call([&] { *kernel = stub; });
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** values, size_t shared,
                               cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, values, shared, stream);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** args, size_t shared,
                             cudaStream_t stream) {
    return call([&] {
        Kernel& kernel = loaded_kernel(function);
        use_stream(stream);
        check_shape(kernel, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared);
        std::vector<std::byte> parameters(kernel.param_bytes);
        fill_with_poison(parameters);
        for (const auto [begin, end] : kernel.parameters) std::memcpy(&parameters[begin], *args++, end - begin);
        if (kernel.launches == 0) note_first_launch(kernel);

        // As on hardware, the launch that loses the card succeeds, and the calls after it fail.
        Card& card = current_card();
        if (card.launches_until_lost != never) --card.launches_until_lost;
        if (card.launches_until_lost == 0) return;
        const double before = seconds_on(card, kernel);
        run(kernel, {current_index(), {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, parameters, shared});
        const double seconds = seconds_on(card, kernel) - before;
        ++card.seen.launches;
        card.seen.seconds += seconds;
        card.seen.longest_launch = std::max(card.seen.longest_launch, seconds);
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** args) {
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
        if (attribute.id != cudaLaunchAttributeProgrammaticStreamSerialization)
            stop("cudaLaunchKernelExC: unknown attribute " + std::to_string(attribute.id));
    }
    return cudaLaunchKernel(function, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                            config->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
    return call([&] {
        const Kernel& kernel = loaded_kernel(function);
        *attributes = {.sharedSizeBytes = kernel.shared_bytes, .localSizeBytes = kernel.local_bytes};
        attributes->maxThreadsPerBlock = kernel.max_threads;
        attributes->ptxVersion = attributes->binaryVersion = kernel.architecture;
        attributes->maxDynamicSharedSizeBytes = kernel.dynamic_shared_limit;
    });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
    return call([&] {
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
            throw Fault{"unknown attribute " + std::to_string(attribute)};
        require(kernel_at(function).shared_bytes + value <= shared_limit, cudaErrorInvalidValue,
                "too much shared memory");
        kernel_at(function).dynamic_shared_limit = value;
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int block, size_t,
                                                                   unsigned) {
    return call([&] { *blocks = std::min<int>(16, processor_threads / std::max(block, 1)); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int block,
                                                          size_t dynamic) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block, dynamic, 0);
}

}  // extern "C"
}  // namespace ptxrun
