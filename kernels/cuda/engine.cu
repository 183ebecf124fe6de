// Seeds a batch on the device, then alternates rounds of stepping with compaction of the survivors.
#include "kernels/cuda/engine.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include "kernels/cuda/compaction.hpp"
#include "kernels/cuda/rounds.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/registry.hpp"

namespace pendula {
inline namespace PENDULA_TARGET {

// A kernel that shows whether this build has code that the device can run.
struct Probe {
    HOST_DEVICE void operator()(std::uint32_t /*index*/) const {}
};

class CudaEngine final : public Engine {
  public:
    CudaEngine(int device, std::size_t memory_limit) : device_(device) {
        check(cudaSetDevice(device), "selecting the GPU");
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
        const std::string architecture = std::to_string(properties.major * 10 + properties.minor);
        description_ = std::string(properties.name) + ", sm_" + architecture;

        const cudaError_t probe = launch(1, Probe{});
        if (probe == cudaErrorNoKernelImageForDevice || probe == cudaErrorUnsupportedPtxVersion) {
            throw CudaError("this build has no code for the GPU's architecture (" + description_ +
                            "); build with CUDAARCHS=" + architecture + " and a toolkit that supports it");
        }
        check(probe, "starting a kernel");

        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free memory");
        memory_limit_ = std::min(memory_limit, free_bytes / 2);
    }

    std::string backend() const override { return "cuda"; }
    std::string description() const override { return description_; }
    std::uint32_t batch_size() const override { return 1U << 24; }

    std::uint64_t run(const Job& job, const Source& source, std::span<double> values, const Control& control) override {
        const std::uint32_t samples = sample_count(source);
        if (samples == 0) return 0;
        check(cudaSetDevice(device_), "selecting the GPU");  // the choice is per thread
        Source on_device = source;
        on_device.x.values = x_values_.upload(source.x.values, source.x.count);
        on_device.y.values = y_values_.upload(source.y.values, source.y.count);
        on_device.list = {list_.upload(source.list.data(), source.list.size()), source.list.size()};
        on_device.prefix.surfaces = surfaces_.upload(source.prefix.surfaces, source.prefix.surface_count());

        std::uint64_t steps = 0;
        visit_kernel(job, [&]<class Kernel>(Kernel) {
            using Measure = typename Kernel::template On<typename Kernel::Real>;
            constexpr std::size_t lane_bytes = sizeof(Lane<Measure>) + sizeof(double) + 3 * sizeof(std::uint32_t);
            const std::size_t capacity = std::clamp<std::size_t>(memory_limit_ / lane_bytes, 1, batch_size());
            const std::size_t batches = (samples + capacity - 1) / capacity;
            for (std::size_t i = 0; i < batches; ++i) {
                const std::size_t first = i * samples / batches;
                const std::size_t end = (i + 1) * samples / batches;
                const double share = 1.0 / static_cast<double>(batches);
                steps += run_batch<Measure>(job, on_device, first, values.subspan(first, end - first),
                                            control.part(static_cast<double>(i) * share, share));
            }
        });
        return steps;
    }

  private:
    template <class Measure>
    std::uint64_t run_batch(const Job& job, const Source& source, std::uint32_t first, std::span<double> values,
                            const Control& control) {
        const auto count = static_cast<std::uint32_t>(values.size());
        Batch<Measure> batch{job, lanes_.reserve<Lane<Measure>>(count), values_.reserve<double>(count),
                             steps_.reserve<std::uint32_t>(count), live_.reserve<std::uint32_t>(count)};
        auto* spare = survivors_.reserve<std::uint32_t>(count);
        std::uint32_t live = count;
        const auto drop_finished = [&] {
            live = compact(batch.live, live, spare, scratch_);
            std::swap(batch.live, spare);
        };

        check(launch(count, Seed<Measure>{batch, source, first}), "seeding pendulums");
        drop_finished();

        RoundPacer pacer(live);
        const std::uint32_t last_step = job.schedule.steps;
        const std::uint32_t first_step = source.prefix.steps;
        for (std::uint32_t step = first_step; live > 0;) {
            const std::uint32_t length = std::min(pacer.next(step - first_step, live), last_step - step);
            step += length;
            const auto start = std::chrono::steady_clock::now();
            check(launch(live, Advance<Measure>{batch, step}), "starting a round");
            drop_finished();
            pacer.measured(length, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            control.report(1 - static_cast<double>(live) / count * (last_step - step) / (last_step - first_step));
        }

        check(cudaMemcpy(values.data(), batch.values, values.size_bytes(), cudaMemcpyDeviceToHost),
              "copying from the device");
        return total(batch.steps, count, scratch_) - std::uint64_t{count} * first_step;
    }

    int device_;
    std::string description_;
    std::size_t memory_limit_ = 0;
    DeviceBuffer x_values_, y_values_, list_, surfaces_, lanes_, values_, steps_, live_, survivors_, scratch_;
};

inline std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace PENDULA_TARGET

int cuda_device_count() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "asking for the driver's version");
    if (driver == 0) throw CudaError("no NVIDIA driver is installed");

    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) {
        throw CudaError("the NVIDIA driver is too old: it supports CUDA " + version_text(driver) +
                        ", and this build needs " + version_text(CUDART_VERSION));
    }
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
        throw CudaError("the NVIDIA driver sees no GPU (is CUDA_VISIBLE_DEVICES set?)");
    }
    check(status, "looking for GPUs");
    return count;
}

std::unique_ptr<Engine> open_cuda_engine(int device, std::size_t memory_limit) {
    cuda_device_count();
    return std::make_unique<CudaEngine>(device, memory_limit);
}

}  // namespace pendula
