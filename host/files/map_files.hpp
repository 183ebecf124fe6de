// Renders a plan into files.
#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "host/base/output_file.hpp"
#include "host/files/store/ranks.hpp"
#include "host/tune/survey.hpp"

namespace pendula {

class MapFiles {
  public:
    // Takes .png, .npy, .npz, .toml and .zarr paths. Throws `InputError` for one that cannot hold this map or be
    // written.
    MapFiles(Plan plan, const std::vector<std::filesystem::path>& paths,
             OutputFile::IfExists if_exists = OutputFile::IfExists::replace);

    // Throws as that and `write` would, at once: before planning, which can take a while.
    static void check(const Recipe& recipe, const std::vector<std::filesystem::path>& paths,
                      OutputFile::IfExists if_exists);

    // Of `write`, with painting, compressing and the disk. It takes a fraction of a second.
    CostEstimate estimate(Engine& engine) const;
    double memory_needed(const Engine& engine) const;  // bytes

    // Computes the map and commits all files, or none; a store keeps what is done. The counts are of the last pass.
    // Among several ranks this is the first, and the others call `help_fill_store`. A second call throws
    // `std::logic_error`.
    RenderStats write(Engine& engine, const Control& control = {}, Ranks* ranks = nullptr);

    std::vector<std::string> names() const;
    bool has_picture_settings() const { return !pictures_.empty() || !recipes_.empty() || store_; }

    std::function<void(const std::string&)> warn = [](const std::string&) {};  // is told before a store is begun again

  private:
    // Samples along a pixel's side in each pass that the files need; empty for a recipe alone.
    std::vector<int> passes() const;
    void check_memory() const;
    bool wants_arrays() const { return !arrays_.empty() || !archives_.empty(); }
    RenderStats run_passes(Engine& engine, Ranks& ranks, const TileSink& paint, const Control& control);

    Plan plan_;
    bool is_used_ = false;
    std::list<OutputFile> files_;
    std::vector<OutputFile*> pictures_, arrays_, archives_, recipes_;
    std::optional<std::filesystem::path> store_;
};

// Throws `InputError` when there are several.
std::optional<std::filesystem::path> store_among(const std::vector<std::filesystem::path>& paths);

// A file name that says what the map shows, such as "flip-point-1024x1024.png".
std::string descriptive_name(const Draft& plan);

}  // namespace pendula
