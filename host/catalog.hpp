// The registered models and measures, for code that does not instantiate them.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/info.hpp"
#include "kernels/job.hpp"

namespace pendula {

struct ModelEntry : ModelInfo {
    int index;  // into `Models`
    ModelScales (*scales)(const Setup& setup);
};

struct MeasureEntry : MeasureInfo {
    int index;  // into `Measures`
};

const std::vector<ModelEntry>& models();
const std::vector<MeasureEntry>& measures();

// Whether a model's or a measure's list of parameters holds this name.
bool lists(std::string_view parameters, std::string_view name);

}  // namespace pendula
