// A map's values as a Zarr array (format 2): a folder with one compressed file for each square chunk.
// A chunk appears whole or not at all, so a store can always be resumed. docs/large-maps.md describes the layout.
#pragma once

#include <filesystem>
#include <string>

#include "host/image.hpp"
#include "host/plan.hpp"

namespace pendula {

inline constexpr int store_format = 1;

class ZarrStore {
  public:
    // Opens one that exists. Throws `InputError` when it is not Pendula's.
    explicit ZarrStore(const std::filesystem::path& path);

    // Throws `InputError` unless the path is free, or holds a store of this very map. Changes nothing.
    static void check_fits(const std::filesystem::path& path, const Plan& plan);

    // Creates the store, or clears what a killed run left half written in it.
    static void prepare(const std::filesystem::path& path, const Plan& plan);

    const Recipe& recipe() const { return recipe_; }
    Size size() const { return size_; }  // in samples
    int chunk_side() const { return side_; }
    Size chunks() const { return {(size_.width + side_ - 1) / side_, (size_.height + side_ - 1) / side_}; }

    // The samples of a block of chunks.
    Rect samples_of(Rect chunks) const;

    // `values` hold the samples of `rect`, which covers the chunk.
    void write(int chunk_col, int chunk_row, const Field& values, Rect rect) const;

    // Throws `InputError` when a chunk is missing or damaged.
    Field read(Rect samples) const;

  private:
    Field read_chunk(int chunk_col, int chunk_row) const;

    std::filesystem::path path_;
    Recipe recipe_;
    Size size_;
    int side_ = 0;
    bool is_f32_ = true;
    bool has_mask_;  // which tells "cannot flip" from "not by t_max"
};

// Throws `InputError` when the folder is not one of Pendula's stores.
std::string recipe_in_store(const std::filesystem::path& path);

}  // namespace pendula
