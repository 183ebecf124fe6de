// Runs a measure over a table of starts, and writes the table out again with the results.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/files/starts_table.hpp"
#include "host/tune/list_plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

struct RunStats {
    std::uint64_t steps = 0;  // RK4 steps taken
    double seconds = 0;       // in the engine
    std::array<std::uint64_t, status_names.size()> rows_by_status{};
};

class TableRun {
  public:
    // Reads the whole table once, so any bad row is refused before anything is computed or written.
    TableRun(StartsTable& table, const Settings& settings, const Control& control = {});

    // Hands over the new table in pieces, from its header on. Memory does not grow with it.
    RunStats write(Engine& engine, const std::function<void(std::string_view)>& sink, const Control& control = {});

    std::uint64_t rows() const { return list_.rows(); }

    ListPlan plan;

  private:
    std::string header() const;

    StartsTable* table_;
    StartList list_;
};

}  // namespace pendula
