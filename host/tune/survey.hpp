// What a quick, coarse render tells about a map before it is computed.
#pragma once

#include "host/render/render.hpp"

namespace pendula {

// The colour range that suits a plan. It comes from a fixed coarse grid, so a poster gets the colours of its preview.
ValueRange survey_range(const Plan& plan, Engine& engine, const Control& control = {});

// That coarse grid, over the same window.
Plan survey_plan(const Plan& plan);

// The range for any values of the plan's map.
ValueRange fitting_range(const Draft& plan, const Results& results);

struct CostEstimate {
    double steps = 0;
    double seconds = 0;
    bool is_upper_bound = false;  // the survey stopped early, and counts whatever was still running to t_max
    Tile survey;                  // the coarse map that it goes by
};

// The cost of `samples` × `samples` pendulums in every pixel. Takes a fraction of a second.
CostEstimate estimate_cost(const Plan& plan, Engine& engine, int samples);

}  // namespace pendula
