// A typed system's kernels on one GPU.
#pragma once

#include <memory>
#include <optional>

#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/ptx_module.hpp"

namespace pendula {

struct TypedKernel;

// It keeps the latest kernel compiled, since a map's tiles all take the same.
class TypedDeviceKernels {
  public:
    // The result refers to this object, and lasts until the next call.
    DeviceKernels kernels_for(const Job& job);

  private:
    GeneratedRows rows_of(const Batch& batch) const;
    void seed(const Batch& batch, const Source& source, std::uint32_t first, const Stream& stream);
    void advance(const Batch& batch, Round round, const Stream& stream) const;

    std::shared_ptr<const TypedKernel> kernel_;
    std::optional<PtxModule> module_;
    std::size_t struct_bytes_ = 0, row_bytes_ = 0;  // of one lane
    DeviceBuffer inputs_, sources_;
};

}  // namespace pendula
