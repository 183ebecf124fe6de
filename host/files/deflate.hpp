// The zlib format: through ISA-L, which is the fastest, and through zlib, which finds more matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pendula {

std::string zlib_compressed(std::string_view bytes);

// Nothing unless the data is sound, and gives at most this many bytes.
std::optional<std::string> zlib_expanded(std::string_view compressed, std::size_t most_bytes);

// False unless the data is sound and fills `into` exactly.
bool zlib_expand(std::string_view compressed, std::span<std::byte> into);

// A thorough search takes about six times as long.
enum class Search : std::uint8_t { quick, thorough };

// Deflate blocks that end on a whole byte and leave the stream open, so that parts can be made apart and then joined.
std::string deflate_part(std::string_view bytes, Search search);

}  // namespace pendula
