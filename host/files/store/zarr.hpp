// A map's values as a Zarr array (format 2): a folder with one compressed file for each square chunk.
// A chunk appears whole or not at all, so a store can always be resumed. docs/large-maps.md describes the layout.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "host/files/store/folder.hpp"
#include "host/plan/plan.hpp"
#include "host/render/field.hpp"

namespace pendula {

inline constexpr int store_format = 1;

class ZarrStore {
  public:
    // Opens one that exists. Throws `InputError` when it is not Pendula's.
    explicit ZarrStore(const std::filesystem::path& path);

    // Throws `InputError` unless the path is free, or holds a store of this very map. Changes nothing.
    static void check_fits(const std::filesystem::path& path, const Draft& plan);

    // Creates or resumes the store, as its only writer for as long as the result lives. Throws as `check_fits` does,
    // and when another job is writing it.
    static ZarrStore claim(const std::filesystem::path& path, const Draft& plan);

    // For the other processes of the job that has claimed it.
    static ZarrStore join(const std::filesystem::path& path, std::uint64_t token);

    const StoreFolder& folder() const { return *folder_; }
    const Recipe& recipe() const { return recipe_; }
    Size size() const { return size_; }  // in samples
    int chunk_side() const { return side_; }
    Size chunks() const { return {(size_.width + side_ - 1) / side_, (size_.height + side_ - 1) / side_}; }

    // False for a deep zoom of recipe format 1, which did not record its prefix.
    bool has_whole_plan() const;

    // Replaces the recipe by another of the same map. Any attributes that a user has added stay.
    void record(const Recipe& recipe);

    // Removes every chunk.
    void clear() const;

    // The samples of a block of chunks.
    Rect samples_of(Rect chunks) const;

    // Takes the chunk's samples. Several threads may call it at once.
    void write(int chunk_col, int chunk_row, const Field& values) const;

    // Replaces the values. Throws `InputError` when a chunk is missing or damaged.
    void read(Rect samples, Field& values) const;

    // Its samples, unless it is missing or damaged.
    std::optional<Field> sound_chunk(int chunk_col, int chunk_row) const;

  private:
    explicit ZarrStore(std::shared_ptr<const StoreFolder> folder);

    void check_holds(const Draft& plan) const;
    std::string chunk_name(int col, int row) const;
    void read_chunk(int chunk_col, int chunk_row, Field& chunk) const;

    std::shared_ptr<const StoreFolder> folder_;
    Recipe recipe_;
    Size size_;
    int side_ = 0;
    ResultFormat format_;
    bool has_mask_;  // which tells "cannot flip" from "not by t_max"
};

// The recipe, with the numerics that the store at `path` was begun with, if that is of its map and it has none itself.
// So the same command resumes a store, whatever the planner would choose today.
Recipe resuming(Recipe recipe, const std::filesystem::path& path);

// Throws `InputError` when the folder is not one of Pendula's stores.
std::string recipe_in_store(const std::filesystem::path& path);

}  // namespace pendula
