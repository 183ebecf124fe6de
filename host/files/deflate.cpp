#include "host/files/deflate.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace pendula {

namespace {

// With `length` null, the data must fill `into` exactly.
bool expand(std::string_view compressed, std::span<std::byte> into, std::size_t* length) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    return libdeflate_zlib_decompress(decompressor.get(), compressed.data(), compressed.size(), into.data(),
                                      into.size(), length) == LIBDEFLATE_SUCCESS;
}

}  // namespace

std::string zlib_compressed(std::string_view bytes, int level) {
    const std::size_t room = zlib_bound(bytes.size());
    const auto buffer =
        std::make_unique_for_overwrite<char[]>(room);  // NOLINT(modernize-avoid-c-arrays): mostly never touched
    return {buffer.get(), zlib_compress(bytes, level, {buffer.get(), room})};
}

std::size_t zlib_bound(std::size_t bytes) {
    return libdeflate_zlib_compress_bound(nullptr, bytes);
}

std::size_t zlib_compress(std::string_view bytes, int level, std::span<char> into) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    return libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), into.data(), into.size());
}

std::optional<std::string> zlib_expanded(std::string_view compressed, std::size_t most_bytes) {
    std::string bytes(most_bytes, '\0');
    std::size_t length = 0;
    if (!expand(compressed, std::as_writable_bytes(std::span(bytes)), &length)) return std::nullopt;
    return bytes.substr(0, length);
}

bool zlib_expand(std::string_view compressed, std::span<std::byte> into) {
    return expand(compressed, into, nullptr);
}

}  // namespace pendula
