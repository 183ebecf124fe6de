#include "host/deflate.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace pendula {

std::string zlib_compressed(std::string_view bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes.size());
    const auto buffer =
        std::make_unique_for_overwrite<char[]>(room);  // NOLINT(modernize-avoid-c-arrays): mostly never touched
    return {buffer.get(), libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), buffer.get(), room)};
}

bool zlib_expand(std::string_view compressed, std::span<std::byte> into) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    return libdeflate_zlib_decompress(decompressor.get(), compressed.data(), compressed.size(), into.data(),
                                      into.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace pendula
