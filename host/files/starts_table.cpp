#include "host/files/starts_table.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>
#include <utility>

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
    in_context(action, "cannot read the starts in {}", in_quotes(path.string()));
}

void check_is_text(std::string_view start) {
    if (start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF"))
        throw InputError("it is a workbook or an archive; save it as CSV");
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
        throw InputError("it is saved as UTF-16; save it as CSV in UTF-8");
    if (start.contains('\0')) throw InputError("it is not a CSV text in UTF-8");
}

// Up to the line's end; or past it, where a heading in quotes has been wrapped.
std::string_view first_line(std::string_view text) {
    constexpr int most_wraps = 20;
    const std::size_t first_end = text.find_first_of("\r\n");
    std::size_t end = first_end;
    for (int wraps = 0; std::ranges::count(text.substr(0, end), '"') % 2 == 1; ++wraps) {
        if (end == std::string_view::npos || wraps == most_wraps) return text.substr(0, first_end);
        end = text.find_first_of("\r\n", end + 1);
    }
    return text.substr(0, end);
}

// A title may have quotes that CSV does not allow; it then has no cells.
std::vector<StartsTable::Heading> as_headings(std::string_view line, char delimiter, const ModelEntry& model) {
    if (line.starts_with('#')) line = trimmed(line.substr(1));  // as numpy.savetxt writes a header
    CsvParser parser(delimiter);
    std::vector<StartsTable::Heading> headings;
    try {
        parser.add(line);
        parser.finish();
    } catch (const InputError&) {
        return headings;
    }
    for (int column = 0; parser.rows().count() > 0 && column < parser.rows().width(0); ++column) {
        const std::string text(trimmed(parser.rows().cell(0, column)));
        headings.push_back({text, find_column(text, model)});
    }
    return headings;
}

bool is_number(const StartsTable::Heading& cell) {
    return TypedNumber::parse(replaced(cell.text, ",", ".")).has_value();
}

bool is_named(const StartsTable::Heading& cell) {
    return cell.column.has_value();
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
        bool is_kept = copy != nullptr;
        for (std::string piece = next_piece(); is_kept && !piece.empty(); piece = next_piece())
            is_kept = std::fwrite(piece.data(), 1, piece.size(), copy.get()) == piece.size();
        if (!is_kept || std::fflush(copy.get()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot keep a copy of the starts");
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

// Of the lines before the first row of numbers, it is the one that names the most quantities. A semicolon wins a tie,
// as in a table of one column, where a comma can only be a decimal one.
void StartsTable::find_header(const ModelEntry& model) {
    const std::string start = next_piece();
    check_is_text(start);
    if (trimmed(start).empty()) throw InputError("it is empty");
    std::string_view rest = start;
    if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
    long most_named = 0;
    for (int row = 1; row <= most_title_rows && !rest.empty(); ++row) {
        const std::string_view line = first_line(rest);
        rest.remove_prefix(line.size());
        rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
        if (most_named > 0 && !line.starts_with('#') &&
            std::ranges::any_of(as_headings(line, delimiter_, model), is_number))
            break;
        for (const char delimiter : {';', ',', '\t', ' '}) {
            std::vector<Heading> cells = as_headings(line, delimiter, model);
            const long named = std::ranges::count_if(cells, is_named);
            if (delimiter == ' ' && named < std::ssize(cells)) continue;  // words of a title
            if (cells.size() == 2 && is_named(cells[0]) && is_number(cells[1])) {
                throw InputError(
                    "row {} gives {} above the header, where it is not read; make it a column, or give @{}", row,
                    cells[0].text, cells[0].column->row->name);
            }
            const bool has_more_cells = data_row_ == row + 1U && cells.size() > headings_.size();
            if (named < most_named + (has_more_cells ? 0 : 1)) continue;
            most_named = named;
            headings_ = std::move(cells);
            delimiter_ = delimiter;
            data_offset_ = static_cast<long>(start.size() - rest.size());
            data_row_ = row + 1;
        }
    }
    if (most_named == 0) {
        for (const Heading& heading : as_headings(first_line(start), ',', model))
            check_other_column(heading.text, model);
        refuse_no_columns(model);
    }
    for (const Heading& heading : headings_) {
        if (!heading.column) check_other_column(heading.text, model);
    }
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

    // In a table with commas, "1,000" may be a thousand.
    std::string text(cell);
    const bool may_be_thousands = delimiter_ == ',' && text.size() == text.find(',') + 4;
    if (std::ranges::count(text, ',') == 1 && !text.contains('.') && !may_be_thousands)
        std::ranges::replace(text, ',', '.');
    if (const std::optional<double> value = plain_number(text); value && column.allows(*value)) return *value;
    try {
        return column.value_of(text);
    } catch (const InputError& error) {
        throw InputError("{}", error.what());  // it names a column here, and no option
    }
}

void StartsTable::convert(const CsvRows& rows, int row, std::span<double> values) const {
    if (rows.width(row) > std::ssize(headings_)) {
        throw InputError("it has {} cells, and the header {}{}", rows.width(row), headings_.size(),
                         delimiter_ == ',' ? "; decimal commas need semicolons between cells" : "");
    }
    auto value = values.begin();
    for (int column = 0; column < std::ssize(headings_); ++column) {
        if (headings_[column].column) *value++ = value_of(headings_[column], rows.cell(row, column));
    }
}

// Where both occur, one of them may separate thousands.
void StartsTable::check_decimal_marks(const CsvRows& rows) {
    for (int row = 0; row < rows.count(); ++row) {
        for (int column = 0; column < std::ssize(headings_); ++column) {
            const std::string_view cell = headings_[column].column ? rows.cell(row, column) : "";
            const auto* mark = std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; });
            if (mark == cell.end() || *mark == decimal_mark_) continue;
            if (std::exchange(decimal_mark_, *mark) != 0)
                throw InputError(
                    "row {}: {} mixes decimal points and commas with the numbers before it; use one kind, and no "
                    "separator of thousands",
                    rows.number(row), in_quotes(cell));
        }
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
            parallel_for(rows.count(), 4096, [&](int row) {
                const std::span place = std::span(values).subspan(row * width, width);
                in_context([&] { convert(rows, row, place); }, "row {}", rows.number(row));
            });
            if (!is_checked_) check_decimal_marks(rows);
        });
        const double share_after = static_cast<double>(std::ftell(file_.get())) / file_bytes_;
        if (rows.count() > 0) take({rows, values, share_before, share_after - share_before});
        share_before = share_after;
    }
    is_checked_ = true;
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
