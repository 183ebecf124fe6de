#include "host/files/npy.hpp"

#include <algorithm>
#include <bit>

#include "host/base/error.hpp"

namespace pendula {
namespace {

static_assert(std::endian::native == std::endian::little);

std::string header(Size size, Precision precision) {
    constexpr std::size_t total = 128;  // NumPy aligns the data to 64 bytes
    constexpr std::size_t preamble = 10;
    const std::string fields = fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                                           precision == Precision::f32 ? 4 : 8, size.height, size.width);
    return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(total - preamble) + '\0' +
           fmt::format("{:<{}}\n", fields, total - preamble - 1);
}

}  // namespace

void check_npy_size(Size size) {
    if (size.pixels() <= 65536.0 * 65536.0) return;
    throw InputError("@size {}x{} is too large for a .npy file, which holds up to 65536x65536 pixels", size.width,
                     size.height);
}

NpyWriter::NpyWriter(OutputFile& file, Size size, Precision precision)
    : file_(&file), size_(size), precision_(precision) {
    const std::string text = header(size, precision);
    header_size_ = text.size();
    file.append(text);
}

void NpyWriter::write(const Tile& tile) {
    if (precision_ == Precision::f32) {
        write_as<float>(tile);
    } else {
        write_as<double>(tile);
    }
}

template <class Real>
void NpyWriter::write_as(const Tile& tile) {
    std::vector<Real> values(tile.values.cells.size());
    std::ranges::transform(tile.values.cells, values.begin(), value_in_files<Real>);

    // Whole rows follow one another in the file.
    const int rows_at_once = tile.rect.width == size_.width ? tile.rect.height : 1;
    const std::size_t width = tile.rect.width;
    for (int row = 0; row < tile.rect.height; row += rows_at_once) {
        const std::uint64_t first = static_cast<std::uint64_t>(tile.rect.row + row) * size_.width + tile.rect.col;
        file_->write_at(header_size_ + first * sizeof(Real),
                        {reinterpret_cast<const char*>(&values[row * width]), rows_at_once * width * sizeof(Real)});
    }
}

}  // namespace pendula
