// One pendulum's motion over time: any start, or the very trajectory behind a pixel of a map.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"
#include "host/motion/precise_trajectory.hpp"
#include "host/motion/table.hpp"
#include "host/plan/plan.hpp"
#include "host/render/render.hpp"
#include "host/tune/planner.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

struct Method;
inline constexpr double default_tolerance = 1e-10;
inline constexpr std::string_view trace_t_max = "10";  // s, unless given
inline const Parameter row_interval{"every", "", "s", Group::numerics, Kind::number, "", tiny, huge, ""};

// The settings that describe one pendulum's run.
inline bool is_of_one_run(const Parameter& each) {
    return each.group == Group::pendulum || each.group == Group::start || each.name == "t-max" || each.name == "dt";
}

struct TracePlan {
    Setup setup;
    Coordinates start;  // the same, with its whole turns
    const ModelEntry* model = nullptr;
    Job job;
    std::vector<std::string> warnings;

    // For a pixel of a deep zoom.
    std::shared_ptr<const SharedPrefix> shared_prefix;
    PreciseHead head;

    bool is_adaptive = false;              // a typed system's own method; the job then serves only for the outcome
    const Method* method = nullptr;        // in place of the engines' own
    double tolerance = default_tolerance;  // if that is adaptive

    std::unique_ptr<Trajectory> trajectory(const Control& control = {}) const;

    // What the job's measure gives for this pendulum, such as its flip time; nothing if the model lacks the
    // measure, or under another method.
    std::optional<Outcome> outcome(const Control& control = {}) const;
};

// With no job yet.
TracePlan start_trace(const PendulumSettings& pendulum);

// Left automatic, a trace is in f64, with a step that is checked to give 1e-5 rad over the first 5 s.
TracePlan plan_trace(const Recipe& recipe, const Method* method = nullptr, double tolerance = default_tolerance);

// The map's recipe, with the pixel's start among its settings.
Recipe recipe_of_pixel(const Plan& map, Pixel pixel);

// The map with another t_max and, as far as both go, the same steps.
Plan running_for(Plan map, double t_max);

// Replays any point inside a deep zoom, whose motion only the map's prefix can follow.
TracePlan plan_point(const Plan& map, const Precise& x, const Precise& y);

// Throws `InputError` when the pixel lies outside the map.
TracePlan plan_replay(const Plan& map, Pixel pixel);

// For a trajectory that is lost before this time.
Error failure_of(const TracePlan& plan, double time);

// Such as "flips at 3.2 s". Without `digits`, the shortest that read back as the map's own number.
std::string outcome_text(const ModelEntry& model, const Job& job, const Outcome& outcome, int digits = 0);

// Such as "dt 0.005 s" or "dopri5, tolerance 1e-10".
std::string steps_text(const TracePlan& plan);

// The largest difference between the angles and rates of two poses; NaN if either has failed.
double separation(const Pose& a, const Pose& b);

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

// It refers to the plan and the trajectory, and throws when the integration fails.
RowSource trace_table(const TracePlan& plan, Trajectory& trajectory, const RowTimes& times,
                      const Control& control = {});

// Writes that table, if there is a sink. Returns the largest change of energy among the rows, in joules.
double write_trace_csv(const TracePlan& plan, Trajectory& trajectory, const RowTimes& times, const TextSink& sink,
                       const Control& control = {});

}  // namespace pendula
