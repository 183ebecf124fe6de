// Divides a source among several engines.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/interface/results.hpp"
#include "kernels/interface/starts.hpp"

namespace pendula {

// Some of a source's rows, and their results.
class Share {
  public:
    Share(const Source& whole, std::vector<std::uint32_t> rows)
        : rows_(std::move(rows)), starts_(whole, rows_), prefix_(whole.prefix) {}

    Source source() const { return starts_.source(prefix_); }
    Results& results() { return results_; }

    // Puts the results in their places among those of the whole source.
    void deliver(Results& all) const;

  private:
    std::vector<std::uint32_t> rows_;
    Starts starts_;
    Prefix prefix_;
    Results results_;
};

// One share a weight, in proportion. Rows are dealt in turn, since neighbours cost about the same and regions do not.
std::vector<Share> deal(const Source& source, std::span<const double> weights);

}  // namespace pendula
