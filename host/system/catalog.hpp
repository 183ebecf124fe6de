// The compiled models and measures, for code that does not instantiate them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/interface/coordinates.hpp"
#include "kernels/interface/info.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// One of a model's start values.
struct Variable {
    std::string name;    // "omega1"
    std::string symbol;  // "ω₁"
    std::string column;  // its name with its SI unit, as in tables: "omega1_rad_s"
    std::string help;
    bool is_angle;
    bool is_odd;  // negated by the mirror
};

struct MeasureEntry : MeasureInfo {
    int index;  // into `Measures`
    Hooks hooks;
};

struct ModelEntry : ModelInfo, Layout, Traits {
    int index;  // into `Kernels`
    int variant;
    std::vector<Variable> variables;  // in the order of their slots
    std::vector<int> offered;         // the indices of its measures
    ModelScales (*scales)(const Setup& setup);

    bool offers(const MeasureEntry& measure) const;
    const MeasureEntry& usual_measure() const;

    // From an arm's pivot to its tip, along the arms, in metres.
    double length_to(int arm, const Setup& setup) const;

    std::unique_ptr<Dynamics> dynamics(const Setup& setup) const;

    // The same pendulum and start, measured in other units. Each is given in SI.
    Setup in_units(Setup setup, double length, double mass, double time) const;
};

const std::vector<ModelEntry>& models();
const std::vector<MeasureEntry>& measures();

// Whether a list of names, separated by spaces, holds this one.
bool lists(std::string_view names, std::string_view name);

}  // namespace pendula
