// What the commands that write rows over time share: --every and -o FILE.csv.
#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/arguments.hpp"
#include "host/output_file.hpp"
#include "host/text.hpp"
#include "host/trace.hpp"

namespace pendula::cli {

inline RowTimes row_times(const Arguments& arguments, double t_max, double default_interval) {
    const Parameter every{"every", "", "s", Group::numerics, Kind::number, "", 1e-30, 1e30, ""};
    const std::optional<std::string> text = arguments.checked(every);
    return {t_max, text ? std::stod(*text) : default_interval};
}

class CsvFiles {
  public:
    explicit CsvFiles(const Arguments& arguments) : names_(arguments.all("-o")) {
        for (const std::string& name : names_) {
            checked_extension(name, {".csv"});
            files_.emplace_back(name);
        }
    }

    bool empty() const { return files_.empty(); }

    void append(std::string_view text) {
        for (OutputFile& file : files_) file.append(text);
    }

    // Returns the end of a summary line, which names the files.
    std::string commit() {
        OutputFile::commit(files_);
        return empty() ? "" : " -> " + join(names_, ", ");
    }

  private:
    std::vector<std::string> names_;
    std::list<OutputFile> files_;
};

}  // namespace pendula::cli
