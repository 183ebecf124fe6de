#include "kernels/cuda/typed_kernels.hpp"

#include <functional>

#include "kernels/interface/results.hpp"
#include "kernels/typed/ptx_kernels.hpp"

namespace pendula {

DeviceKernels TypedDeviceKernels::kernels_for(const Job& job) {
    if (auto wanted = job.typed->kernel_for(job); wanted != kernel_) {
        module_ = PtxModule(ptx_kernels(*wanted));
        kernel_ = std::move(wanted);
    }
    const Shape& shape = kernel_->shape;
    struct_bytes_ = generated_lane_bytes(job, shape);
    row_bytes_ = (shape.state_rows() + shape.fixed_rows + shape.readings) * format_of(job).value_bytes();
    return {struct_bytes_ + row_bytes_ + sizeof(std::uint32_t), std::bind_front(&TypedDeviceKernels::seed, this),
            std::bind_front(&TypedDeviceKernels::advance, this), job.schedule.pause_every};
}

// The batch's memory holds every `Lane`, then the rows, and then the stops.
GeneratedRows TypedDeviceKernels::rows_of(const Batch& batch) const {
    std::byte* const rows = static_cast<std::byte*>(batch.lanes) + batch.count * struct_bytes_;
    return {kernel_->shape, rows, reinterpret_cast<std::uint32_t*>(rows + batch.count * row_bytes_)};
}

void TypedDeviceKernels::seed(const Batch& batch, const Source& source, std::uint32_t first, const Stream& stream) {
    const double* inputs = inputs_.upload(seed_inputs_of(batch.job, source.base).data(), seed_inputs, stream);
    std::array<SeedSource, seed_inputs> sources{};
    for (SeedSource& each : sources) each.values = inputs++;
    for (const Column& column : std::span(source.columns).first(source.column_count)) {
        SeedSource& varying = sources.at(column.slot) = {column.values};
        (column.along == Along::x ? varying.col_bytes : varying.row_bytes) = sizeof(double);
    }

    const GeneratedRows rows = rows_of(batch);
    module_->launch("seed", batch.count, stream, rows.state, batch.count,
                    sources_.upload(sources.data(), sources.size(), stream), first, source.width);
    start_generated(batch, rows, source, first, stream);
}

void TypedDeviceKernels::advance(const Batch& batch, Round round, const Stream& stream) const {
    const GeneratedRows rows = rows_of(batch);
    module_->launch("advance", batch.live_count, stream, rows.state, batch.count, batch.live, batch.live_count,
                    batch.steps, rows.stops, round.length);
    review_generated(batch, rows, stream);
}

}  // namespace pendula
