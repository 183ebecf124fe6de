// The registered models and measures, for code that does not instantiate them.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"

namespace pendula {

struct ModelEntry : ModelInfo {
    int index;  // into `Models`
    ModelScales (*scales)(const Setup& setup);
};

struct MeasureEntry : MeasureInfo {
    int index;  // into `Measures`

    bool is_log() const { return kind != ValueKind::rate; }  // its colour scale
    bool suits(const ModelInfo& model) const { return model.is_planar || why_planar.empty(); }
};

const std::vector<ModelEntry>& models();
const std::vector<MeasureEntry>& measures();

// The first that suits it.
const MeasureEntry& usual_measure(const ModelInfo& model);

// Whether a model's or a measure's list of parameters holds this name.
bool lists(std::string_view parameters, std::string_view name);

}  // namespace pendula
