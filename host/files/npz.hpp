// A map as NumPy's .npz: a zip archive of its values, status, coordinates and recipe. docs/usage.md lists the arrays.
#pragma once

#include <filesystem>
#include <string>

#include "host/files/npy.hpp"

namespace pendula {

// Tiles come in any order, and an archive is written in one go, so they gather in two hidden files beside it.
class NpzWriter {
  public:
    NpzWriter(OutputFile& file, const Draft& plan);

    void write(const Tile& tile);
    void finish(const Draft& plan);

  private:
    OutputFile* file_;
    OutputFile values_file_, status_file_;
    NpyWriter values_, status_;
};

// Throws `InputError` when the file is damaged or holds no recipe.
std::string recipe_in_npz(const std::filesystem::path& path);

}  // namespace pendula
