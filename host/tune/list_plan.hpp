// Plans a run over any starts, as the planner does a map.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/plan/start_list.hpp"
#include "host/recipe/resolved.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

struct ListPlan {
    Job job;  // for every row
    std::optional<PilotReport> pilot;
    std::vector<std::string> warnings;
};

// For a list whose survey is done. Throws `InputError` past a limit.
ListPlan plan_list(const StartList& list, const Control& control = {});

}  // namespace pendula
