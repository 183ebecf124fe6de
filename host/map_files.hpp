// Renders a plan into files.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <vector>

#include "host/output_file.hpp"
#include "host/plan.hpp"
#include "host/render.hpp"

namespace pendula {

class MapFiles {
  public:
    // Takes .png, .npy and .toml paths. Throws `InputError` for one that cannot hold this map or cannot be written.
    MapFiles(Plan plan, const std::vector<std::filesystem::path>& paths,
             OutputFile::IfExists if_exists = OutputFile::IfExists::replace);

    // Samples along a pixel's side in each pass that the files need; empty for a recipe alone.
    std::vector<int> passes() const;
    double memory_needed(const Engine& engine) const;  // bytes

    // Computes the map and commits all files, or none. The counts are those of the picture, if there is one.
    RenderStats write(Engine& engine, const Control& control = {});

    std::vector<std::string> names() const;

  private:
    Plan plan_;
    std::list<OutputFile> files_;
    std::vector<OutputFile*> pictures_, arrays_, recipes_;
};

// A file name that says what the map shows, such as "flip-point-1024x1024.png".
std::string descriptive_name(const Plan& plan);

}  // namespace pendula
