// Integrators other than the engines' own, on a model's angles. They run on the host, in f64.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "host/motion/trace.hpp"

namespace pendula {

class CountingTrajectory : public Trajectory {
  public:
    std::uint64_t evaluations = 0;  // of the equations, so far
};

struct Method {
    std::string_view name;
    std::string_view description;
    int order;
    bool is_adaptive;  // it takes the plan's tolerance instead of its step
    std::unique_ptr<CountingTrajectory> (*start)(const TracePlan& plan);
};

const std::vector<Method>& methods();

// Null for "engine". Throws `InputError` for an unknown name.
const Method* find_method(std::string_view name);

}  // namespace pendula
