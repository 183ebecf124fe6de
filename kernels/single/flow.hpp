// A pendulum, with whatever its measure carries along, as a differential equation on a list of numbers. It runs the
// models' own templates, so a high-order method in extended precision needs no physics of its own.
#pragma once

#include <memory>
#include <vector>

#include "kernels/interface/coordinates.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/numbers/unfused.hpp"
#include "kernels/state/arm.hpp"

namespace pendula {

// To 32 digits: each number is the sum of its two parts.
template <class Numbers>
struct InTwoParts {
    Numbers high, low;
};

struct FlowSpec {
    Job job;
    InTwoParts<Setup> setup;
    MeasureSettings low_settings;  // the high parts are the job's
    double unit;                   // of time, in seconds
    Coordinates sizes{};           // of a typed system's variables: the change of each that matters as much as a radian
};

template <class Number>
class Flow {
  public:
    virtual ~Flow() = default;

    virtual void slope(const Number* state, Number* slope) const = 0;

    // An arm whose standing upright is the measure's event.
    virtual Arm<Number> trigger(const Number* state, int index) const = 0;

    // `near` decides the whole turns.
    virtual Coordinates coordinates(const Number* state, const Coordinates& near) const = 0;

    std::vector<Number> start;  // in the order of `for_each_listed`
    std::vector<Role> roles;
    std::vector<double> radii;  // of each number's arm, or its variable's size
    int trigger_count = 0;
    bool is_one_way = false;  // a trigger counts only when its sine falls through 0
};

// For `Double` and `DoubleDouble`.
template <class Number>
std::unique_ptr<Flow<Number>> make_flow(const FlowSpec& spec);

// What that gives for a typed system.
template <class Number>
std::unique_ptr<Flow<Number>> make_typed_flow(const FlowSpec& spec);

}  // namespace pendula
