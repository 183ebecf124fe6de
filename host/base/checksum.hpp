// The CRC-32 of PNG and gzip.
#pragma once

#include <isa-l/crc.h>

#include <cstdint>
#include <string_view>

namespace pendula {

inline std::uint32_t crc_of(std::string_view bytes, std::uint32_t so_far = 0) {
    return crc32_gzip_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace pendula
