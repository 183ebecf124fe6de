// A table of numbers that is made row by row, for a file or for the library's caller.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pendula {

using RowSink = std::function<void(std::span<const double>)>;
using TextSink = std::function<void(std::string_view)>;

struct RowSource {
    std::vector<std::string> names;  // of the columns, each with its unit
    std::function<void(const RowSink&)> for_each_row;
};

// With the fewest digits that read back as each number.
void write_csv(const RowSource& table, const TextSink& sink);

}  // namespace pendula
