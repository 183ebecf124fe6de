// Seeds a batch on the device, then alternates rounds of stepping with compaction of the survivors.
#include "kernels/cuda/engine.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "kernels/cuda/compaction.hpp"
#include "kernels/cuda/devices.hpp"
#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/pacing.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/self_test.hpp"
#include "kernels/cuda/typed_kernels.hpp"

namespace pendula {
namespace {

class CudaEngine final : public Engine {
  public:
    // The GPU must be the current one.
    CudaEngine(Gpu gpu, const CudaOptions& options) : gpu_(std::move(gpu)), stream_(options.is_interactive) {
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free memory");
        memory_limit_ = std::min(options.memory_limit, free_bytes / 2);
    }

    // Freeing on a thread that has chosen no GPU would start the first one.
    ~CudaEngine() override { cudaSetDevice(gpu_.index); }

    std::string backend() const override { return "cuda"; }
    std::string description() const override { return gpu_.description(); }
    std::uint32_t batch_size() const override { return gpu_batch_size; }

    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) override {
        make_room(job, source, results);
        select_gpu(gpu_);
        const std::uint32_t samples = source.size();
        kernels_ = job.typed != nullptr ? typed_.kernels_for(job) : kernels_for(job);
        std::uint32_t capacity = capacity_for(job, source);
        std::uint64_t steps = 0;
        for (std::uint32_t first = 0; first < samples;) {
            const std::uint32_t batches_left = (samples - first - 1) / capacity + 1;
            const std::uint32_t count = (samples - first) / batches_left;
            try {
                steps += run_batch(job, source, first, count, results,
                                   control.part(1.0 * first / samples, 1.0 * count / samples));
                first += count;
            } catch (const OutOfDeviceMemory&) {  // another program has taken what was free
                buffers_ = {};
                if (count <= block_size) throw;
                capacity = count / 2;
            }
        }
        return steps;
    }

  private:
    struct Buffers {
        DeviceBuffer surfaces, lanes, values, status, steps, live, survivors, scratch;
        std::array<DeviceBuffer, slot_count> columns;
    };

    // The most lanes in a batch.
    std::uint32_t capacity_for(const Job& job, const Source& source) const {
        const std::size_t lane_bytes = kernels_.lane_bytes + format_of(job).sample_bytes() + sizeof(Status) +
                                       3 * sizeof(std::uint32_t) +
                                       source.column_count * sizeof(double) / std::max(source.width, 1U);
        const double lanes = std::min(static_cast<double>(memory_limit_) / static_cast<double>(lane_bytes),
                                      RoundPacer::most_lanes(gpu_, job, source.prefix));
        return static_cast<std::uint32_t>(
            std::clamp<double>(lanes, 32, gpu_batch_size));  // fewer than a warp save nothing
    }

    // Only the rows that the batch reaches go to the device.
    void seed(const Batch& batch, Source source, std::uint32_t first) {
        const std::uint32_t first_row = first / source.width, last_row = (first + batch.live_count - 1) / source.width;
        source = source.part(0, first_row, source.width, last_row - first_row + 1);
        for (int i = 0; i < source.column_count; ++i) {
            Column& column = source.columns.at(i);
            column.values = buffers_.columns.at(i).upload(
                column.values, column.along == Along::x ? source.width : source.height, stream_);
        }
        source.prefix.surfaces =
            buffers_.surfaces.upload(source.prefix.surfaces, source.prefix.surface_count(), stream_);
        kernels_.seed(batch, source, first % source.width, stream_);
    }

    std::uint64_t run_batch(const Job& job, const Source& source, std::uint32_t first, std::uint32_t count,
                            Results& results, const Control& control) {
        const std::size_t sample_bytes = results.format().sample_bytes();
        Batch batch{job,
                    buffers_.lanes.reserve<std::byte>(count * kernels_.lane_bytes),
                    {buffers_.values.reserve<std::byte>(count * sample_bytes), buffers_.status.reserve<Status>(count)},
                    buffers_.steps.reserve<std::uint32_t>(count),
                    buffers_.live.reserve<std::uint32_t>(count),
                    count,
                    count};
        auto* spare = buffers_.survivors.reserve<std::uint32_t>(count);
        const auto drop_finished = [&] {
            batch.live_count = compact(batch.live, batch.live_count, spare, buffers_.scratch, stream_);
            std::swap(batch.live, spare);
        };

        seed(batch, source, first);
        drop_finished();

        RoundPacer pacer;
        const std::uint32_t last_step = job.schedule.steps;
        const std::uint32_t first_step = source.prefix.steps;
        for (std::uint32_t step = first_step; batch.live_count > 0;) {
            const std::uint32_t length =
                std::min(pacer.next(step - first_step, batch.live_count), kernels_.longest_round);
            step = std::min(step + length, last_step);
            round_start_.record(stream_);
            kernels_.advance(batch, {length, step}, stream_);
            round_end_.record(stream_);
            drop_finished();
            pacer.measured(length, round_end_.seconds_since(round_start_));
            control.report(1 - 1.0 * batch.live_count / count * (last_step - step) / (last_step - first_step));
        }

        // The download comes last, since Thrust drops the status of its last wait and would miss a lost GPU.
        const std::uint64_t steps = total(batch.steps, count, buffers_.scratch, stream_);
        stream_.download(static_cast<const std::byte*>(batch.results.values),
                         results.value_bytes().subspan(first * sample_bytes, count * sample_bytes));
        stream_.download(batch.results.status, results.statuses().subspan(first, count));
        return steps - std::uint64_t{count} * first_step;
    }

    Gpu gpu_;
    Stream stream_;
    Timestamp round_start_, round_end_;
    std::size_t memory_limit_ = 0;
    Buffers buffers_;
    TypedDeviceKernels typed_;
    DeviceKernels kernels_;  // of the present run
};

}  // namespace

std::unique_ptr<Engine> open_cuda_engine(const Gpu& gpu, const CudaOptions& options) {
    start_gpu(gpu);
    auto engine = std::make_unique<CudaEngine>(gpu, options);
    run_self_test(*engine);
    return engine;
}

}  // namespace pendula
