// PTX text, compiled by the driver for the current GPU.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "kernels/cuda/runtime.hpp"

namespace pendula {

class PtxModule {
  public:
    explicit PtxModule(const std::string& ptx);

    // With at least so many threads.
    template <class... Arguments>
    void launch(const char* kernel, std::uint32_t threads, const Stream& stream, Arguments... arguments) const {
        std::array<void*, sizeof...(arguments)> addresses{static_cast<void*>(&arguments)...};
        launch_with(kernel, threads, stream, addresses.data());
    }

  private:
    void launch_with(const char* kernel, std::uint32_t threads, const Stream& stream, void** arguments) const;

    std::shared_ptr<void> handle_;
};

}  // namespace pendula
