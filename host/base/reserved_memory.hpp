#pragma once

#include <fmt/format.h>
#include <sys/mman.h>

#include <stdexcept>
#include <string_view>

#include "host/base/text.hpp"

namespace pendula {

// Holds address space, without using memory, until the last step of a job needs it. A job that cannot fit then fails
// at once, and not after computing.
class ReservedMemory {
  public:
    ReservedMemory(double bytes, std::string_view purpose)
        : bytes_(static_cast<std::size_t>(bytes)),
          start_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
        if (start_ == MAP_FAILED)
            throw std::runtime_error(fmt::format("out of memory: {} needs {} more", purpose, bytes_text(bytes)));
    }
    ReservedMemory(const ReservedMemory&) = delete;
    ReservedMemory& operator=(const ReservedMemory&) = delete;
    ~ReservedMemory() { munmap(start_, bytes_); }

  private:
    std::size_t bytes_;
    void* start_;
};

}  // namespace pendula
