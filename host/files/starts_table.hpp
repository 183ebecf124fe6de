// A user's table of starts, as a program or a spreadsheet has saved it. docs/own-starts.md says what it may look like.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/files/csv.hpp"
#include "host/recipe/columns.hpp"

namespace pendula {

// Its errors are `InputError`s that name the file, and the row where there is one.
class StartsTable {
  public:
    // Finds the header. "-" is standard input.
    StartsTable(std::filesystem::path path, const ModelEntry& model);

    struct Heading {
        std::string text;
        std::optional<StartColumn> column;  // nothing for one that is passed through
    };
    const std::vector<Heading>& headings() const { return headings_; }
    std::vector<StartColumn> start_columns() const;

    struct Batch {
        const CsvRows& rows;
        std::span<const double> values;  // those of the start columns, row after row
        double share_before, share;      // of the file
    };

    // Goes through the rows under the header, about `batch_rows` at a time. It can do so again.
    void read(std::uint32_t batch_rows, const std::function<void(const Batch&)>& take);

    // Adds a row as it was given, for a table with commas and decimal points.
    void append_row(std::string& table, const CsvRows& rows, int row) const;

  private:
    void open();
    void find_header(const ModelEntry& model);
    std::string next_piece();
    double value_of(const Heading& heading, std::string_view cell) const;
    void check_decimal_marks(const CsvRows& rows);
    void convert(const CsvRows& rows, int row, std::span<double> values) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    double file_bytes_ = 0;
    char delimiter_ = ',';
    char decimal_mark_ = 0;       // until one is seen
    bool is_checked_ = false;     // by an earlier pass
    long data_offset_ = 0;        // of the line after the header
    std::uint64_t data_row_ = 1;  // likewise
    std::vector<Heading> headings_;
};

}  // namespace pendula
