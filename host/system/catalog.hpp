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
    bool is_odd;             // negated by the mirror
    std::string unit;        // as typed
    bool is_cyclic = false;  // an angle whose whole turns change nothing in the motion
};

struct MeasureEntry : MeasureInfo {
    int index;  // into `Measures`
    Hooks hooks;
};

struct System;

// A typed system has no arms, links or `scales`.
struct ModelEntry : ModelInfo, Layout, Traits {
    int index;  // into `Kernels`
    int variant;
    std::vector<Variable> variables;  // in the order of their slots
    std::vector<int> offered;         // the indices of its measures
    ModelScales (*scales)(const Setup& setup);

    // Of a typed system; they last as long as the process.
    const System* system = nullptr;
    const Equations* equations = nullptr;
    std::vector<std::string> invariants;

    bool is_typed() const { return system != nullptr; }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the layout's are for arms alone
    int variable_count() const { return static_cast<int>(variables.size()); }
    bool is_angle(int variable) const { return variables.at(variable).is_angle; }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    bool has_barrier() const;  // whether a start can be known to have too little energy ever to flip

    bool offers(const MeasureEntry& measure) const;
    const MeasureEntry& usual_measure() const;

    // From an arm's pivot to its tip, along the arms, in metres.
    double length_to(int arm, const Setup& setup) const;

    std::unique_ptr<Dynamics> dynamics(const Setup& setup) const;

    // The same pendulum and start, measured in other units. Each is given in SI.
    Setup in_units(Setup setup, double length, double mass, double time) const;
};

const std::vector<ModelEntry>& models();  // those that are built in
const std::vector<MeasureEntry>& measures();

// Throws `InputError` for a typed system, which `what` does not take.
void check_is_built_in(const ModelEntry& model, std::string_view what);

// Whether a list of names, separated by spaces, holds this one.
bool lists(std::string_view names, std::string_view name);

}  // namespace pendula
