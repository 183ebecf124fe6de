// A window's spread usually tells how precise the engines must be. At a fold it does not: the starts spread along a
// direction that changes little, while rounding still errs in all of them. Only a trial shows that.
#pragma once

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

class Pilot {
  public:
    // Computes a few hundred pixels under a careful plan, and finds which of them are steady.
    Pilot(const Plan& careful, const Control& control);

    // Whether a cheaper plan for the same map gets 99 % of those right.
    bool approves(Plan plan, const Control& control) const;

  private:
    // Whether a sample is within this share of the tolerance of the careful one.
    bool is_right(const Results& results, std::size_t index, double share) const;
    Results run(Plan plan, double shift, const Control& control) const;

    double t_max_;  // s; later values are not steady anyway
    std::vector<Channel> channels_;
    bool is_state_;
    Results truth_;
    std::vector<bool> is_steady_;
};

}  // namespace pendula
