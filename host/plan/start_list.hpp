// Surveys any starts, such as the rows of a user's table. It sees them in batches, so there may be any number.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "host/plan/job.hpp"
#include "host/plan/sample.hpp"
#include "host/recipe/columns.hpp"
#include "kernels/interface/starts.hpp"

namespace pendula {

// The settings that a run over any starts takes.
inline bool is_of_any_start(const Parameter& each) {
    return each.group != Group::window && each.group != Group::picture && each.group != Group::scene;
}

// A batch has its rows one after another, each with a value for every column. The columns must allow the values.
class StartList {
  public:
    // What no column gives comes from the settings. Throws `InputError` when those do not fit together.
    StartList(Settings settings, std::vector<StartColumn> columns);

    // The first pass, over all rows in order: finds the hardest pendulum, and how close together the starts lie.
    void survey(std::span<const double> batch);

    void end_survey();

    // These three are for after that pass. The first throws `InputError` when there is nothing to run.
    Requirements requirements() const;
    Sample sample(int most_starts) const;              // the hardest row, and others from all over the table
    const Setup& extreme() const { return extreme_; }  // with the most damping and the least gravity of any row

    // The second pass.
    Starts starts_of(std::span<const double> batch) const;

    const Settings& settings() const { return settings_; }
    std::uint64_t rows() const { return rows_; }

  private:
    // How far apart two rows are: in radians, or their like for a rate or a parameter.
    double distance(std::span<const double> a, std::span<const double> b, double fastest_rate) const;

    // Keeps the row if its lot is among the lowest.
    void draw(std::span<const double> row);

    Settings settings_;
    std::vector<StartColumn> columns_;
    Setup base_;

    std::uint64_t rows_ = 0;
    std::vector<double> first_row_, last_row_, hardest_row_;
    double hardest_rate_ = 0;                             // rad/s, over the conditioning
    std::map<std::uint64_t, std::vector<double>> drawn_;  // rows for the sample, by their lots
    Setup extreme_;
    bool all_are_damped_ = true;
    ModelScales hardest_{};
    double extent_ = 0;            // the farthest that any row is from the first
    double least_gap_ = infinity;  // between two rows in succession that differ
};

}  // namespace pendula
