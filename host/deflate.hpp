// The zlib format, through libdeflate.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace pendula {

// Levels run from 1, the fastest, to 12.
std::string zlib_compressed(std::string_view bytes, int level);

// False unless the data is sound and fills `into` exactly.
bool zlib_expand(std::string_view compressed, std::span<std::byte> into);

}  // namespace pendula
