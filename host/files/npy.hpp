// Raw values as a NumPy array: format 1.0, C order, shape (H, W), little-endian floats of the map's precision.
#pragma once

#include <cstddef>

#include "host/base/output_file.hpp"
#include "host/render/render.hpp"

namespace pendula {

// Throws `InputError` past 2³² pixels.
void check_npy_size(Size size);

// Writes tiles as they come, so memory does not grow with the map.
class NpyWriter {
  public:
    NpyWriter(OutputFile& file, Size size, Precision precision);

    void write(const Tile& tile);

  private:
    template <class Real>
    void write_as(const Tile& tile);

    OutputFile* file_;
    Size size_;
    Precision precision_;
    std::size_t header_size_;
};

}  // namespace pendula
