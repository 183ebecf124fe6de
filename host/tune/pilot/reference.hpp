// The sample's values under numerics far finer than those on trial, and which of them are steady.
#pragma once

#include <vector>

#include "host/tune/agreement.hpp"
#include "host/tune/pilot/course.hpp"

namespace pendula {

// How a trial compares with the reference.
struct Score {
    int steady = 0;
    int wrong = 0;         // of the steady values
    int nearly_wrong = 0;  // likewise, at a quarter of the tolerance
    bool has_failures = false;
    bool is_biased = false;  // in the statistics of all values
};

class Reference {
  public:
    Reference(const Course& course, const Sample& sample, const Attempt& numerics, double t_max,
              const Control& control);

    const Attempt& numerics() const { return numerics_; }
    double t_max() const { return t_max_; }
    const Results& values() const { return values_; }
    double steady_share() const { return static_cast<double>(steady_.size()) / static_cast<double>(values_.count()); }

    Score score(const Results& trial) const;

    // In a long run a chaotic start can be steady by chance: all its shifts happen to outlast t_max, say. This is how
    // many steady values are wrong after a shift as small as the errors of the best numerics that a run could afford.
    int wrong_at_best(const Control& control) const;

    // The unsteady starts, and the steady ones.
    std::array<std::vector<Setup>, 2> starts_by_steadiness() const;

  private:
    // Of the steady starts, shifted by so many times a shift.
    Results run_shifted(const Shift& shift, double times, const Control& control) const;
    bool is_biased(const Results& trial) const;

    const Course* course_;
    const Sample* sample_;
    Attempt numerics_;
    double t_max_;  // s
    Agreement agreement_;
    Results values_;
    std::vector<std::size_t> steady_;  // indices
};

}  // namespace pendula
