// Encodes some rows of a picture on their own, so that one PNG can be compressed on many threads.
#pragma once

#include <cstdint>
#include <string>

#include "host/base/image.hpp"

namespace pendula {

struct PngBand {
    std::string chunk;       // an IDAT chunk with a part of the picture's deflate stream
    std::uint32_t checksum;  // Adler-32 of what that part expands to
    std::int64_t length;     // likewise, in bytes
};

PngBand encode_band(const Rgb* pixels, Size size);

}  // namespace pendula
