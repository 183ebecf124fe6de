// Tests a map's numerics by computing a seeded sample of its pixels again, precisely.
#pragma once

#include <string>

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

struct CheckReport {
    int pixels = 0;
    double agreeing = 0;  // share

    // Seconds up to which nine in ten values agree. Later ones depend on rounding, and hold as statistics only.
    double horizon = 0;

    double precise_dt = 0;  // s, in f64
    std::string tolerance;

    std::string summary(double t_max) const;
};

CheckReport check_map(const Plan& plan, Engine& engine, const Control& control = {});

}  // namespace pendula
