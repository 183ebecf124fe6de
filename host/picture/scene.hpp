// A pendulum with its company, over time: what the viewer and `pendula animate` both show.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/motion/trace.hpp"
#include "host/picture/sketch.hpp"

namespace pendula {

// The poses of the recent past, evenly spaced and kept from one frame to the next.
class History {
  public:
    // The last `length` seconds up to `time`, which has the last pose.
    void cover(Trajectory& trajectory, double time, double length, double finest_interval);

    std::vector<double> times;
    std::vector<Pose> poses;

  private:
    double interval_ = 0;
    std::int64_t first_ = 0;  // in intervals
};

class Scene {
  public:
    // `settings` gives the twin, the fan and the trail. Throws `InputError` when they do not fit the model.
    Scene(TracePlan trace, const Recipe& settings, const Control& control = {});

    // Moves everything to a time. A long jump may need more than `most_steps`; it then returns false, and goes on
    // from there in the next call.
    bool go_to(double wanted, double most_steps = 1e18);

    double t_max() const { return plan.job.schedule.t_max; }

    TracePlan plan;
    double trail;         // s
    double rest_energy;   // J, of the pendulum hanging still
    std::string warning;  // usually empty

    // Of a typed system, with scales that hold its motion.
    std::optional<Sketch> sketch;
    std::array<Scale, 2> scales;

    // As of the last `go_to` that returned true.
    double time = 0;
    Pose start, pose;
    std::optional<Pose> twin, small_angle;
    std::vector<Pose> fan;
    History past, twin_past;  // at least as long as the trail, and long enough for plots

    double plotted_seconds() const;

  private:
    double natural_time_;  // s, in which the pendulum moves visibly
    bool has_twin_, has_small_angle_;
    std::vector<std::unique_ptr<Trajectory>> trajectories_;  // the pendulum, any twin, and then the fan
    double reached_ = 0;                                     // s, by all of them
};

}  // namespace pendula
