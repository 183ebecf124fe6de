#pragma once

#include <fmt/format.h>
#include <sys/mman.h>

#include <stdexcept>
#include <string_view>

#include "host/base/text.hpp"

namespace pendula {

// Throws unless so much address space can be had. A job that cannot fit then fails at once, and not after computing.
inline void check_memory_is_free(double bytes, std::string_view purpose) {
    const auto length = static_cast<std::size_t>(bytes);
    void* const start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        throw std::runtime_error(fmt::format("out of memory: {} needs {} more", purpose, bytes_text(bytes)));
    munmap(start, length);
}

}  // namespace pendula
