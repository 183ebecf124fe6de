// Tables as text, read through libcsv.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv's

namespace pendula {

// Some of a table's rows, without the empty ones. Cells have lost their quotes, and any spaces around them.
class CsvRows {
  public:
    int count() const { return static_cast<int>(rows_.size()); }
    std::size_t bytes() const { return text_.size() + cell_ends_.size() * sizeof(std::uint32_t); }

    // As a spreadsheet numbers it.
    std::uint64_t number(int row) const { return rows_[row].number; }

    // Up to its last cell that is not empty.
    int width(int row) const { return rows_[row].width; }

    // Empty past the row's end.
    std::string_view cell(int row, int column) const {
        if (column >= width(row)) return {};
        const std::uint32_t index = rows_[row].first_cell + column, begin = index == 0 ? 0 : cell_ends_[index - 1];
        return std::string_view(text_).substr(begin, cell_ends_[index] - begin);
    }

  private:
    friend class CsvParser;

    struct Row {
        std::uint64_t number;
        std::uint32_t first_cell;
        int width;
    };

    std::string text_;
    std::vector<std::uint32_t> cell_ends_;
    std::vector<Row> rows_;
};

// Takes a table in pieces that may end anywhere. A misplaced quote could swallow many rows, so it throws `InputError`.
class CsvParser {
  public:
    // `first_row` is the number of the row at which the text begins.
    explicit CsvParser(char delimiter, std::uint64_t first_row = 1);

    void add(std::string_view piece);
    void finish();

    // The whole rows so far. Taking them leaves none.
    const CsvRows& rows() const { return rows_; }
    CsvRows take_rows();

  private:
    static void on_cell(void* text, std::size_t length, void* parser);
    static void on_line_end(int character, void* parser);

    std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
    CsvRows rows_;
    std::uint64_t number_;          // of the row in hand
    std::uint32_t first_cell_ = 0;  // likewise
    int width_ = 0;                 // likewise
    bool follows_return_ = false;
};

// Adds a user's text as a cell of a table with commas. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
void append_text_cell(std::string& table, std::string_view text);

}  // namespace pendula
