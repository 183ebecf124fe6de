#include "host/motion/table.hpp"

#include <fmt/compile.h>

#include <iterator>
#include <utility>

#include "host/base/text.hpp"

namespace pendula {

void write_csv(const RowSource& table, const TextSink& sink) {
    std::string text = join(table.names, ",") + "\n";
    table.for_each_row([&](std::span<const double> row) {
        for (const double value : row) fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},"), value);
        text.back() = '\n';
        if (text.size() > 1 << 20) sink(std::exchange(text, {}));
    });
    sink(text);
}

}  // namespace pendula
