// What a pilot is to decide for, and how it runs a trial.
#pragma once

#include <span>

#include "host/plan/job.hpp"
#include "host/plan/sample.hpp"
#include "host/recipe/resolved.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// The numerics of one trial.
struct Attempt {
    double dt;  // s
    Precision precision;
    int prefix_level = 0;
    double stretch = 1;  // the most by which weak starts lengthen dt

    // For each second of the strongest start's motion. A vector holds half as many doubles as floats.
    double cost() const { return (precision == Precision::f32 ? 1 : 2) / dt; }
};

// The shared prefixes of a narrow window. Each level is a hundred times as accurate as the last, and shorter.
class PrefixLevels {
  public:
    virtual ~PrefixLevels() = default;

    // The last level. It is 0 when the prefix leaves nothing for the engines to tell apart.
    virtual int most() const = 0;

    virtual const SharedPrefix& prefix(int level, const Schedule& schedule, const Control& control) = 0;
};

struct Course {
    Settings settings;          // a step or a precision that it gives is obeyed
    Setup setup;                // of a typical pendulum
    Requirements requirements;  // that are left after any prefix
    Job job;                    // under the first guess, with the most stretch that is worth a trial
    PrefixLevels* prefixes = nullptr;
    bool may_lengthen = true;  // whether any start may take a longer step than that guess

    // Of a run that may end before t_max.
    Job job_for(const Attempt& attempt, double t_max) const;

    // On the CPU, whatever will do the run itself: the bits are the same, and so few pendulums cannot fill a GPU.
    Results run(std::span<const Setup> starts, const Attempt& attempt, double t_max, const Control& control) const;

    // Where the engines take over, in seconds.
    double prefix_seconds(const Attempt& attempt, const Control& control) const;
};

// Any other job, likewise.
Results run_on_cpu(const Job& job, std::span<const Setup> starts, const Control& control, const Prefix& prefix = {});

}  // namespace pendula
