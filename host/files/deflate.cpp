#include "host/files/deflate.hpp"

#define ZLIB_CONST
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

namespace pendula {
namespace {

// ISA-L does not write to its input.
std::uint8_t* input_of(std::string_view bytes) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
}

// Room for bytes that do not compress, which each thread keeps.
std::span<std::uint8_t> room_for(std::string_view bytes) {
    thread_local std::vector<std::uint8_t> room;
    room.resize(std::max(room.size(), bytes.size() + bytes.size() / 1000 + 64));
    return room;
}

std::string quickly_compressed(std::string_view bytes, bool is_whole_stream) {
    thread_local std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
    const std::span room = room_for(bytes);
    isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 2;
    stream.level_buf = tables.data();
    stream.level_buf_size = tables.size();
    stream.gzip_flag = is_whole_stream ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream.flush = is_whole_stream ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = is_whole_stream ? 1 : 0;
    stream.next_in = input_of(bytes);
    stream.avail_in = bytes.size();
    stream.next_out = room.data();
    stream.avail_out = room.size();
    if (isal_deflate_stateless(&stream) != COMP_OK) throw std::logic_error("ISA-L cannot compress");
    return {reinterpret_cast<char*>(room.data()), stream.total_out};
}

std::string thoroughly_compressed(std::string_view bytes) {
    const std::span room = room_for(bytes);
    z_stream stream{.next_in = input_of(bytes),
                    .avail_in = static_cast<uInt>(bytes.size()),
                    .next_out = room.data(),
                    .avail_out = static_cast<uInt>(room.size())};
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) throw std::bad_alloc();

    // Level 1 does not index what lies inside a long match, which makes a flat colour three times as large.
    constexpr int longest_match = 258, long_enough = 32, most_tries = 16;
    deflateTune(&stream, longest_match, longest_match, long_enough, most_tries);
    deflate(&stream, Z_SYNC_FLUSH);
    deflateEnd(&stream);
    if (stream.avail_out == 0) throw std::logic_error("zlib cannot compress");
    return {reinterpret_cast<char*>(room.data()), stream.total_out};
}

// The number of bytes, if the data is sound and they fit.
std::optional<std::size_t> expand(std::string_view compressed, std::span<std::byte> into) {
    if (compressed.size() > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
    const auto state = std::make_unique_for_overwrite<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    state->next_in = input_of(compressed);
    state->avail_in = compressed.size();
    state->next_out = reinterpret_cast<std::uint8_t*>(into.data());
    state->avail_out = into.size();
    if (isal_inflate_stateless(state.get()) != ISAL_DECOMP_OK) return std::nullopt;
    return state->total_out;
}

}  // namespace

std::string zlib_compressed(std::string_view bytes) {
    return quickly_compressed(bytes, true);
}

std::optional<std::string> zlib_expanded(std::string_view compressed, std::size_t most_bytes) {
    std::string bytes(most_bytes, '\0');
    return expand(compressed, std::as_writable_bytes(std::span(bytes))).transform([&](std::size_t length) {
        return bytes.substr(0, length);
    });
}

bool zlib_expand(std::string_view compressed, std::span<std::byte> into) {
    return expand(compressed, into) == into.size();
}

std::string deflate_part(std::string_view bytes, Search search) {
    return search == Search::quick ? quickly_compressed(bytes, false) : thoroughly_compressed(bytes);
}

}  // namespace pendula
