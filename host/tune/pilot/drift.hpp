// Holds a step to the bound on the energy's drift, by running the starts that drift the most for the whole of t_max.
// Steady values cannot show a drift, yet it would bias the statistics of all the others.
#pragma once

#include <array>
#include <vector>

#include "host/tune/pilot/course.hpp"

namespace pendula {

class DriftTrial {
  public:
    DriftTrial(const Course& course, const Sample& sample, const Control& control);

    // For ever shorter steps.
    bool passes(const Attempt& attempt, const Control& control);

    // Lets every step pass from now on.
    void give_up() { has_given_up_ = true; }

  private:
    struct Failure {
        double dt = 1;      // s
        double excess = 0;  // the drift over its bound
    };

    Job job_for(const Attempt& attempt, double t_max) const;

    const Course* course_;
    bool has_given_up_ = false;
    std::vector<Setup> hardest_;              // empty where the drift cannot be measured
    std::array<Failure, 2> latest_failures_;  // by precision
};

}  // namespace pendula
