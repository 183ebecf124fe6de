// A typed system, as the engines know it.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/graph/tape.hpp"
#include "kernels/interface/job.hpp"

namespace pendula {

// The inputs of a system's formulas.
inline constexpr int time_input = most_variables;

inline Term variable_term(int index) {
    return Term::input(Level::state, index);
}

inline Term parameter_term(int slot) {
    return Term::input(Level::setup, slot);
}

constexpr bool has_bit(std::uint64_t bits, int index) {
    return (bits >> index & 1) != 0;
}

struct Formulas {
    std::uint32_t angles = 0;  // one bit for each variable
    Tape slopes;               // each variable's rate of change
    Tape tangent_slopes;       // the same for dual numbers, which may have a cheaper way to their changes
    Tape events;

    Tape invariants, invariant_sizes;  // a drift counts as a share of the size at the start

    // For each angle, a number that is negative where a start provably cannot take it over the top; or none.
    Tape spare_energies;

    int variable_count() const { return static_cast<int>(slopes.outputs.size()); }
};

struct TypedKernel;

class Equations : public Formulas {
  public:
    explicit Equations(Formulas formulas) : Formulas(std::move(formulas)) {}

    // For the job's measure, settings and precision. Any thread may ask.
    std::shared_ptr<const TypedKernel> kernel_for(const Job& job) const;

  private:
    mutable std::mutex mutex_;
    mutable std::vector<std::shared_ptr<const TypedKernel>> kernels_;  // the latest few
};

}  // namespace pendula
