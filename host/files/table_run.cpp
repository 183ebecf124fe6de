#include "host/files/table_run.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"

namespace pendula {
namespace {

constexpr std::uint32_t most_batch_rows = 1 << 20;
constexpr int rows_a_piece = 4096;  // that one thread turns into text

// With the fewest digits that read back as the very number.
void append_outcome(std::string& table, const Results& results, std::size_t index) {
    fmt::memory_buffer cells;
    for (int channel = 0; channel < results.format().channels; ++channel) {
        const auto add = [&](auto value) { fmt::format_to(fmt::appender(cells), FMT_COMPILE(",{}"), value); };
        const double value = results.value(index, channel);
        results.format().precision == Precision::f32 ? add(static_cast<float>(value)) : add(value);
    }
    table.append(cells.data(), cells.size());
    table += ',';
    table += status_names.at(std::to_underlying(results.status(index)));
    table += '\n';
}

}  // namespace

TableRun::TableRun(StartsTable& table, const Settings& settings, const Control& control)
    : table_(&table), list_(settings, table.start_columns()) {
    table.read(most_batch_rows / 16, [&](const StartsTable::Batch& batch) {
        control.report(batch.share_before);
        list_.survey(batch.values);
    });
    if (rows() == 0) throw InputError("the table of starts has a header, and no rows");
    list_.end_survey();
    plan = plan_list(list_, {control.stop});
}

// A new column whose name is taken, as by an earlier run's, gets a number.
std::string TableRun::header() const {
    std::vector<std::string> names;
    for (const auto& [text, column] : table_->headings())
        names.push_back(column && !list_.settings().model->is_typed() ? lowercase(text) : text);
    std::vector<std::string> added = columns_of(list_.settings().channels);
    if (list_.settings().measure->kind == ValueKind::state) {
        for (int i = 0; std::string& name : added) {
            const ModelEntry& model = *list_.settings().model;
            name = fmt::format("final_{}{}", name, model.is_typed() && model.is_angle(i) ? "_rad" : "");
            ++i;
        }
    }
    added.emplace_back("status");
    for (const std::string& name : added) {
        std::string free = name;
        for (int number = 2; std::ranges::contains(names, free); ++number) free = fmt::format("{}_{}", name, number);
        names.push_back(free);
    }
    std::string text;
    for (const std::string& name : names) {
        append_text_cell(text, name);
        text += &name == &names.back() ? '\n' : ',';
    }
    return text;
}

RunStats TableRun::write(Engine& engine, const std::function<void(std::string_view)>& sink, const Control& control) {
    sink(header());
    RunStats stats;
    Results results;
    std::vector<std::string> pieces;
    table_->read(most_batch_rows, [&](const StartsTable::Batch& batch) {
        const Starts starts = list_.starts_of(batch.values);
        const Stopwatch stopwatch;
        stats.steps += engine.run(plan.job, starts.source(), results, control.part(batch.share_before, batch.share));
        stats.seconds += stopwatch.seconds();
        for (const Status status : results.statuses()) ++stats.rows_by_status.at(std::to_underlying(status));

        pieces.resize((batch.rows.count() + rows_a_piece - 1) / rows_a_piece);
        parallel_for(static_cast<int>(pieces.size()), 1, [&](int piece) {
            pieces[piece].clear();
            for (int row = piece * rows_a_piece; row < std::min((piece + 1) * rows_a_piece, batch.rows.count());
                 ++row) {
                table_->append_row(pieces[piece], batch.rows, row);
                append_outcome(pieces[piece], results, row);
            }
        });
        for (const std::string& piece : pieces) sink(piece);
    });
    return stats;
}

}  // namespace pendula
