// The zlib format, through libdeflate.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pendula {

// Levels run from 1, the fastest, to 12.
std::string zlib_compressed(std::string_view bytes, int level);

// The same into a buffer of at least `zlib_bound` bytes. Returns how many it has used.
std::size_t zlib_bound(std::size_t bytes);
std::size_t zlib_compress(std::string_view bytes, int level, std::span<char> into);

// Nothing unless the data is sound, and gives at most this many bytes.
std::optional<std::string> zlib_expanded(std::string_view compressed, std::size_t most_bytes);

// False unless the data is sound and fills `into` exactly.
bool zlib_expand(std::string_view compressed, std::span<std::byte> into);

}  // namespace pendula
