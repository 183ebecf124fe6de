// What the commands that write a table, and perhaps a figure of it, share.
#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/free_memory.hpp"
#include "host/base/output_file.hpp"
#include "host/base/text.hpp"
#include "host/cli/arguments.hpp"
#include "host/files/png.hpp"
#include "host/motion/trace.hpp"
#include "host/picture/figure.hpp"
#include "host/recipe/toml.hpp"

namespace pendula::cli {

inline constexpr Option width_option{"--width", "N", "of a .png figure, in pixels [1600]", true};

inline RowTimes row_times(const Arguments& arguments, double t_max, double default_interval) {
    return {t_max, arguments.has("--every") ? arguments.number(row_interval) : default_interval};
}

class TableFiles {
  public:
    explicit TableFiles(const Arguments& arguments, const std::vector<std::string>& extensions = {".csv", ".png"})
        : width(static_cast<int>(arguments.number(figure_width))),
          names_(arguments.all("-o")),
          made_by_(arguments.invocation()) {
        for (const std::string& name : names_) {
            auto& group = checked_extension(name, extensions) == ".csv" ? tables_ : figures_;
            group.push_back(&files_.emplace_back(name));
        }
        if (!wants_figure()) arguments.refuse({width_option.name}, "no -o names a .png figure");
        const Size largest{width, width};
        if (wants_figure())
            check_memory_is_free(largest.pixels() * sizeof(Rgb) + png_encoding_bytes(largest),
                                 "a figure of this width");
    }

    bool empty() const { return files_.empty(); }
    bool wants_table() const { return !tables_.empty(); }
    bool wants_figure() const { return !figures_.empty(); }

    void append(std::string_view text) {
        for (OutputFile* file : tables_) file->append(text);
    }

    // Draws the figure, if one is wanted. `recipe` is that of its pendulum.
    void set_figure(Recipe recipe, const std::function<Image()>& draw) {
        if (!wants_figure()) return;
        recipe.made_by = made_by_;
        const std::string png = encode_png(draw(), to_toml(recipe));
        for (OutputFile* file : figures_) file->append(png);
    }

    // Returns the end of a summary line, which names the files.
    std::string commit() {
        OutputFile::commit(files_);
        return empty() ? "" : " -> " + join(names_, ", ");
    }

    int width;  // of a figure

  private:
    std::vector<std::string> names_;
    Invocation made_by_;
    std::list<OutputFile> files_;
    std::vector<OutputFile*> tables_, figures_;
};

}  // namespace pendula::cli
