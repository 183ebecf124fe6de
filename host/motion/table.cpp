#include "host/motion/table.hpp"

#include <fmt/compile.h>

#include <utility>

#include "host/base/text.hpp"

namespace pendula {

void write_csv(const RowSource& table, const TextSink& sink) {
    constexpr std::size_t piece_bytes = 1 << 18, longest_cell = 32;
    sink(join(table.names, ",") + "\n");
    std::vector<char> text(piece_bytes + longest_cell * table.names.size());
    char* end = text.data();
    const auto flush = [&] { sink({text.data(), std::exchange(end, text.data())}); };
    table.for_each_row([&](std::span<const double> row) {
        for (const double value : row) end = fmt::format_to(end, FMT_COMPILE("{},"), value);
        end[-1] = '\n';
        if (end > text.data() + piece_bytes) flush();
    });
    flush();
}

}  // namespace pendula
