#include "host/files/npy.hpp"

#include <fmt/ranges.h>
#include <bit>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula {
static_assert(std::endian::native == std::endian::little);

void check_npy_size(Size size) {
    if (size.pixels() <= 65536.0 * 65536.0) return;
    throw InputError("@size {}x{} is too large for a .npy or .npz file, which holds up to 65536x65536 pixels",
                     size.width, size.height);
}

std::string_view value_type(ResultFormat format) {
    return format.precision == Precision::f32 ? "<f4" : "<f8";
}

std::vector<int> shape_of(Size size, int channels) {
    if (channels == 1) return {size.height, size.width};
    return {size.height, size.width, channels};
}

std::string npy_header(std::string_view type, const std::vector<int>& shape) {
    constexpr std::size_t total = 128;  // NumPy aligns the data to 64 bytes
    constexpr std::size_t preamble = 10;
    const std::string fields = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                           fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(total - preamble) + '\0' +
           fmt::format("{:<{}}\n", fields, total - preamble - 1);
}

NpyWriter::NpyWriter(OutputFile& file, const Draft& plan, Content content)
    : file_(&file), content_(content), width_(plan.window.x.pixels) {
    const ResultFormat format = format_of(plan.job);
    const std::string header = content == Content::values
                                   ? npy_header(value_type(format), shape_of(plan.window.size(), format.channels))
                                   : npy_header("|u1", shape_of(plan.window.size()));
    header_size_ = header.size();
    file.append(header);
}

void NpyWriter::write(const Tile& tile) {
    const Field& field = tile.values;
    const std::string_view bytes =
        as_text(content_ == Content::values ? field.value_bytes() : std::as_bytes(field.statuses()));
    const std::size_t sample_bytes = bytes.size() / field.count();

    // Whole rows follow one another in the file.
    const int rows_at_once = tile.rect.width == width_ ? tile.rect.height : 1;
    for (int row = 0; row < tile.rect.height; row += rows_at_once) {
        const std::uint64_t first = static_cast<std::uint64_t>(tile.rect.row + row) * width_ + tile.rect.col;
        file_->write_at(header_size_ + first * sample_bytes,
                        bytes.substr(field.index(0, row) * sample_bytes, field.index(0, rows_at_once) * sample_bytes));
    }
}

}  // namespace pendula
