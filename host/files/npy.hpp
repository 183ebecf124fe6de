// NumPy's .npy files: format 1.0, C order, little-endian.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/output_file.hpp"
#include "host/render/render.hpp"

namespace pendula {

// Throws `InputError` past 2³² pixels.
void check_npy_size(Size size);

// NumPy's name for the type of the values, such as "<f4".
std::string_view value_type(ResultFormat format);

// (H, W); or (H, W, n), for several channels.
std::vector<int> shape_of(Size size, int channels = 1);

// What comes before an array's bytes.
std::string npy_header(std::string_view type, const std::vector<int>& shape);

// Writes one array of a map as its tiles come, so memory does not grow with the map.
class NpyWriter {
  public:
    enum class Content : std::uint8_t { values, status };

    NpyWriter(OutputFile& file, const Draft& plan, Content content = Content::values);

    void write(const Tile& tile);

  private:
    OutputFile* file_;
    Content content_;
    int width_;
    std::size_t header_size_;
};

}  // namespace pendula
