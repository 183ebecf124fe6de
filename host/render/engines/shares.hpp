// Divides a source among several engines.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/interface/starts.hpp"

namespace pendula {

// Some of a source's rows, with room for their values.
class Share {
  public:
    Share(const Source& whole, std::vector<std::uint32_t> rows)
        : rows_(std::move(rows)), starts_(whole, rows_), prefix_(whole.prefix), values_(source().size()) {}

    Source source() const { return starts_.source(prefix_); }
    std::span<double> values() { return values_; }

    // Puts the values in their places among those of the whole source.
    void deliver(std::span<double> all) const;

  private:
    std::vector<std::uint32_t> rows_;
    Starts starts_;
    Prefix prefix_;
    std::vector<double> values_;
};

// One share a weight, in proportion. Rows are dealt in turn, since neighbours cost about the same and regions do not.
std::vector<Share> deal(const Source& source, std::span<const double> weights);

}  // namespace pendula
