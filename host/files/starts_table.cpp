#include "host/files/starts_table.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"

namespace pendula {
namespace {

constexpr std::size_t piece_bytes = 1 << 18;
constexpr std::size_t most_batch_bytes = 32 << 20;
constexpr int most_title_rows = 100;

// Names the file in whatever error the action has.
void reading(const std::filesystem::path& path, const auto& action) {
    try {
        action();
    } catch (const InputError& error) {
        throw InputError("cannot read the starts in {}: {}", in_quotes(path.string()), error.marked());
    }
}

void check_is_text(std::string_view start) {
    if (start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF"))
        throw InputError("it is a workbook or an archive; save it as CSV");
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
        throw InputError("it is saved as UTF-16; save it as CSV in UTF-8");
    if (start.contains('\0')) throw InputError("it is not a CSV text in UTF-8");
}

// Of one line. A title may have quotes that CSV does not allow; it then has no cells.
std::vector<std::string> cells_in(std::string_view line, char delimiter) {
    if (line.starts_with('#')) line.remove_prefix(1);  // as numpy.savetxt writes a header
    CsvParser parser(delimiter);
    std::vector<std::string> cells;
    try {
        parser.add(line);
        parser.finish();
    } catch (const InputError&) {
        return cells;
    }
    for (int column = 0; parser.rows().count() > 0 && column < parser.rows().width(0); ++column)
        cells.emplace_back(trimmed(parser.rows().cell(0, column)));
    return cells;
}

std::optional<double> plain_number(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

StartsTable::StartsTable(std::filesystem::path path, const ModelEntry& model) : path_(std::move(path)) {
    reading(path_, [&] {
        open();
        find_header(model);
    });
}

// A pipe cannot be read twice, so what it brings is kept in a temporary file.
void StartsTable::open() {
    if (std::filesystem::is_directory(path_)) throw InputError("it is a folder");
    file_.reset(std::fopen(path_ == "-" ? "/dev/stdin" : path_.c_str(), "rb"));
    if (!file_) throw InputError("{}", std::generic_category().message(errno));
    if (std::fseek(file_.get(), 0, SEEK_END) != 0) {
        decltype(file_) copy(std::tmpfile(), std::fclose);
        for (std::string piece = next_piece(); !piece.empty() || !copy; piece = next_piece()) {
            if (!copy || std::fwrite(piece.data(), 1, piece.size(), copy.get()) != piece.size() ||
                std::fflush(copy.get()) != 0)
                throw std::system_error(errno, std::generic_category(), "cannot keep a copy of the starts");
        }
        file_ = std::move(copy);
    }
    file_bytes_ = static_cast<double>(std::ftell(file_.get()));
    std::fseek(file_.get(), 0, SEEK_SET);
}

std::string StartsTable::next_piece() {
    std::string piece(piece_bytes, '\0');
    piece.resize(std::fread(piece.data(), 1, piece.size(), file_.get()));
    if (std::ferror(file_.get()) != 0) throw InputError("{}", std::generic_category().message(errno));
    return piece;
}

// It is the first line that names the most quantities, under any delimiter. A semicolon wins a tie, as in a table of
// one column, where a comma can only be a decimal one.
void StartsTable::find_header(const ModelEntry& model) {
    const std::string start = next_piece();
    check_is_text(start);
    std::size_t at = start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    std::pair<long, std::size_t> best{-1, 0};
    for (int row = 1; row <= most_title_rows && at < start.size(); ++row) {
        const std::size_t end = std::min(start.find_first_of("\r\n", at), start.size());
        const std::string_view line = std::string_view(start).substr(at, end - at);
        at = std::min(end + (start.compare(end, 2, "\r\n") == 0 ? 2 : 1), start.size());
        for (const char delimiter : {';', ',', '\t'}) {
            std::vector<Heading> headings;
            for (const std::string& cell : cells_in(line, delimiter))
                headings.push_back({cell, find_column(cell, model)});
            const long named =
                std::ranges::count_if(headings, [](const Heading& each) { return each.column.has_value(); });
            const bool is_better =
                named > best.first || (named == best.first && data_row_ == row + 1U && headings.size() > best.second);
            if (!is_better) continue;
            best = {named, headings.size()};
            headings_ = std::move(headings);
            delimiter_ = delimiter;
            data_offset_ = static_cast<long>(at);
            data_row_ = row + 1;
        }
    }
    if (trimmed(start).empty()) throw InputError("it is empty");
    for (const Heading& heading : headings_) {
        if (const auto warning = heading.column ? std::nullopt : check_other_column(heading.text, model))
            warnings.push_back(*warning);
    }
    check_columns(start_columns(), model, {});
}

std::vector<StartColumn> StartsTable::start_columns() const {
    std::vector<StartColumn> columns;
    for (const Heading& heading : headings_) {
        if (heading.column) columns.push_back(*heading.column);
    }
    return columns;
}

double StartsTable::value_of(const Heading& heading, std::string_view cell) const {
    const StartColumn& column = *heading.column;
    if (const std::optional<double> value = plain_number(cell); value && column.allows(*value)) return *value;
    if (cell.empty()) throw InputError("{} is empty", heading.text);
    std::string text(cell);
    if (delimiter_ != ',' && std::ranges::count(text, ',') == 1 && !text.contains('.'))
        std::ranges::replace(text, ',', '.');
    if (const std::optional<double> value = plain_number(text); value && column.allows(*value)) return *value;
    try {
        return column.value_of(text);
    } catch (const InputError& error) {
        throw InputError("{}", error.what());  // it names a column here, and no option
    }
}

void StartsTable::convert(const CsvRows& rows, int row, std::span<double> values) const {
    try {
        if (rows.width(row) > std::ssize(headings_)) {
            throw InputError("it has {} cells, and the header {}{}", rows.width(row), headings_.size(),
                             delimiter_ == ',' ? "; decimal commas need semicolons between cells" : "");
        }
        auto value = values.begin();
        for (int column = 0; column < std::ssize(headings_); ++column) {
            if (headings_[column].column) *value++ = value_of(headings_[column], rows.cell(row, column));
        }
    } catch (const InputError& error) {
        throw InputError("row {}: {}", rows.number(row), error.marked());
    }
}

void StartsTable::read(std::uint32_t batch_rows, const std::function<void(const Batch&)>& take) {
    const std::size_t width = start_columns().size();
    std::fseek(file_.get(), data_offset_, SEEK_SET);
    CsvParser parser(delimiter_, data_row_);
    std::vector<double> values;
    double share_before = 0;
    for (bool is_finished = false; !is_finished;) {
        CsvRows rows;
        reading(path_, [&] {
            while (!is_finished && std::cmp_less(parser.rows().count(), batch_rows) &&
                   parser.rows().bytes() < most_batch_bytes) {
                const std::string piece = next_piece();
                is_finished = piece.empty();
                is_finished ? parser.finish() : parser.add(piece);
            }
            rows = parser.take_rows();
            values.resize(rows.count() * width);
            parallel_for(rows.count(), 4096,
                         [&](int row) { convert(rows, row, std::span(values).subspan(row * width, width)); });
        });
        const double share_after = static_cast<double>(std::ftell(file_.get())) / file_bytes_;
        if (rows.count() > 0) take({rows, values, share_before, share_after - share_before});
        share_before = share_after;
    }
}

void StartsTable::append_row(std::string& table, const CsvRows& rows, int row) const {
    for (int column = 0; column < std::ssize(headings_); ++column) {
        if (column > 0) table += ',';
        const std::string_view cell = rows.cell(row, column);
        if (headings_[column].column) {
            table += trimmed(cell);
            std::replace(table.end() - std::ssize(trimmed(cell)), table.end(), ',', '.');
        } else {
            append_text_cell(table, cell);
        }
    }
}

}  // namespace pendula
