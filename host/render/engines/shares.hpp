// Divides a source among several engines.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/interface/source.hpp"

namespace pendula {

// Some of a source's rows, with room for their values. The rows of a list are its samples.
class Share {
  public:
    explicit Share(const Source& whole) : whole_(whole) {}

    void add_row(std::uint32_t row);

    Source source() const;
    std::span<double> values();

    // Puts the values in their places among those of the whole source.
    void deliver(std::span<double> all) const;

  private:
    Source whole_;
    std::vector<std::uint32_t> rows_;
    std::vector<SweptValue> y_;
    std::vector<Sample> list_;
    std::vector<double> values_;
};

// One share a weight, in proportion. Rows are dealt in turn, since neighbours cost about the same and regions do not.
std::vector<Share> deal(const Source& source, std::span<const double> weights);

}  // namespace pendula
