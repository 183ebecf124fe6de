// Any set of starts: a map's grid, a user's table or a random draw.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "kernels/interface/source.hpp"

namespace pendula {

// Owns the columns of a `Source`.
class Starts {
  public:
    Starts(const Setup& base, std::uint32_t width, std::uint32_t height)
        : base_(base), width_(width), height_(height) {}

    // A list, with a column for each slot in which the setups differ.
    explicit Starts(std::span<const Setup> setups);

    // Some of a source's rows.
    Starts(const Source& source, std::span<const std::uint32_t> rows);

    // Makes the slot vary, unless it does so already.
    std::span<double> column(int slot, Along along);

    Source source(const Prefix& prefix = {}) const;

  private:
    struct Values {
        Along along;
        std::vector<double> values;
    };

    Setup base_;
    std::uint32_t width_, height_;
    std::map<int, Values> columns_;  // by slot
};

}  // namespace pendula
