#include "host/motion/table.hpp"

#include <fmt/compile.h>

#include "host/base/text.hpp"

namespace pendula {

void write_csv(const RowSource& table, const TextSink& sink) {
    constexpr std::size_t piece_bytes = 1 << 18;
    sink(join(table.names, ",") + "\n");
    fmt::memory_buffer text;
    const auto flush = [&] {
        sink({text.data(), text.size()});
        text.clear();
    };
    table.for_each_row([&](std::span<const double> row) {
        for (const double value : row) fmt::format_to(fmt::appender(text), FMT_COMPILE("{},"), value);
        text[text.size() - 1] = '\n';
        if (text.size() > piece_bytes) flush();
    });
    flush();
}

}  // namespace pendula
