// One pendulum's motion over time: any start, or the very trajectory behind a pixel of a map.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/plan.hpp"
#include "host/render.hpp"
#include "kernels/trajectory.hpp"

namespace pendula {

struct TracePlan {
    Setup setup;
    std::array<double, 2> angles{};  // of the start, in radians
    Job job;
    std::vector<std::string> warnings;

    std::unique_ptr<Trajectory> trajectory() const;

    // What the job's measure gives for this pendulum, such as its flip time.
    double value(const Control& control = {}) const;
};

// Left automatic, a trace is in f64, with a step that is checked to give 1e-5 rad over the first 5 s.
TracePlan plan_trace(const Recipe& recipe);

// Throws `InputError` when the pixel lies outside the map.
TracePlan plan_replay(const Plan& map, Pixel pixel);

// The times 0, `every`, 2 `every` … that fit in a run, and t_max.
class RowTimes {
  public:
    // Throws `InputError` past 100 million rows.
    RowTimes(double t_max, double every);

    std::size_t size() const { return size_; }
    double operator[](std::size_t row) const { return row + 1 == size_ ? t_max_ : static_cast<double>(row) * every_; }

  private:
    double t_max_, every_;
    std::size_t size_;
};

using TextSink = std::function<void(std::string_view)>;

// Returns the largest change of energy among the rows, in joules. Throws when the integration fails.
double write_trace_csv(const TracePlan& plan, const RowTimes& times, const TextSink& sink, const Control& control = {});

}  // namespace pendula
