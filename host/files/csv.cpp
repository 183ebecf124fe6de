#include "host/files/csv.hpp"

extern "C" {
#include <csv.h>
}

#include <utility>

#include "host/base/error.hpp"

namespace pendula {
namespace {

constexpr std::size_t longest_row = 1 << 20;  // bytes

void destroy(csv_parser* parser) {
    csv_free(parser);
    delete parser;
}

// A spreadsheet runs a cell that begins with one of these, unless it is just a signed number such as -3.5e-2.
bool is_formula(std::string_view text) {
    if (text.empty() || !std::string_view("=@+-\t\r").contains(text[0])) return false;
    const bool is_signed = text[0] == '+' || text[0] == '-';
    return !is_signed || text.find_first_not_of("0123456789.,eE+- %", 1) != std::string_view::npos ||
           text.find_first_of("+-", 1) < text.find_first_of("eE");
}

}  // namespace

CsvParser::CsvParser(char delimiter, std::uint64_t first_row) : parser_(new csv_parser, destroy), number_(first_row) {
    csv_init(parser_.get(), CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(parser_.get(), delimiter);
    csv_set_blk_size(parser_.get(), 1 << 16);
}

void CsvParser::on_cell(void* text, std::size_t length, void* parser) {
    CsvParser& self = *static_cast<CsvParser*>(parser);
    self.rows_.text_.append(static_cast<const char*>(text), length);
    self.rows_.cell_ends_.push_back(self.rows_.text_.size());
    if (length > 0) self.width_ = static_cast<int>(self.rows_.cell_ends_.size() - self.first_cell_);
    self.follows_return_ = false;
}

void CsvParser::on_line_end(int character, void* parser) {
    CsvParser& self = *static_cast<CsvParser*>(parser);
    if (std::exchange(self.follows_return_, character == '\r') && character == '\n') return;
    if (self.width_ > 0) self.rows_.rows_.push_back({self.number_, self.first_cell_, self.width_});
    self.first_cell_ += std::exchange(self.width_, 0);
    self.rows_.cell_ends_.resize(self.first_cell_);
    ++self.number_;
}

void CsvParser::add(std::string_view piece) {
    if (csv_parse(parser_.get(), piece.data(), piece.size(), on_cell, on_line_end, this) != piece.size())
        throw InputError("row {} has a quote inside a cell; double it, and put the cell in quotes", number_);
    const std::size_t whole_rows = first_cell_ == 0 ? 0 : rows_.cell_ends_[first_cell_ - 1];
    if (parser_->entry_pos + rows_.text_.size() - whole_rows + rows_.cell_ends_.size() - first_cell_ > longest_row)
        throw InputError("row {} is longer than the limit of 1 MiB; a quote may not be closed", number_);
}

void CsvParser::finish() {
    if (csv_fini(parser_.get(), on_cell, on_line_end, this) != 0)
        throw InputError("row {} opens a quote that is never closed", number_);
}

CsvRows CsvParser::take_rows() {
    CsvRows taken = std::exchange(rows_, {});
    const std::uint32_t whole_rows = first_cell_ == 0 ? 0 : taken.cell_ends_[first_cell_ - 1];
    rows_.text_ = taken.text_.substr(whole_rows);
    for (std::size_t cell = std::exchange(first_cell_, 0); cell < taken.cell_ends_.size(); ++cell)
        rows_.cell_ends_.push_back(taken.cell_ends_[cell] - whole_rows);
    return taken;
}

void append_text_cell(std::string& table, std::string_view text) {
    const bool needs_quotes =
        text.find_first_of(",;\"\r\n\t") != std::string_view::npos || text.starts_with(' ') || text.ends_with(' ');
    if (!needs_quotes && !is_formula(text)) return void(table += text);
    const std::string cell = (is_formula(text) ? "'" : "") + std::string(text);
    if (!needs_quotes) return void(table += cell);
    const std::size_t at = table.size();
    table.resize(at + 2 * cell.size() + 2);
    table.resize(at + csv_write(&table[at], table.size() - at, cell.data(), cell.size()));
}

}  // namespace pendula
