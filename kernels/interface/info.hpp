// How models and measures describe themselves to the planner, the painter and the user.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/interface/setup.hpp"

namespace pendula {

// The powers of metres, kilograms and seconds in a unit.
struct Dimension {
    int length = 0, mass = 0, time = 0;
};

// Where a map's axis lies unless told otherwise.
struct AxisDefault {
    double center = 0, span = 0;
    double log_center = 0;  // on a log scale, which is two decades wide; 0 when it has none
};

// The limits of any value: wide enough for atoms and galaxies, narrow enough that a model's products fit a double.
inline constexpr double tiny = 1e-30;
inline constexpr double huge = 1e30;

// What a slot holds. It becomes an option, a key of recipes, a control of the viewer, a column and a possible axis.
struct Quantity {
    int slot;
    std::string_view name;
    std::string_view symbol;  // for labels, in UTF-8
    std::string_view unit;
    Dimension dimension;
    std::string_view default_text;  // "auto" gives `automatic_value`
    double least;
    AxisDefault axis;
    std::string_view help;
};

enum class LinkKind : std::uint8_t { bob_on_rod, rigid_rod, spring };

inline constexpr int own_pivot = -1;

// A part of a model's drawing, between two points of a pose. The arms come first, and arm i ends in point i.
struct Link {
    LinkKind kind;
    int from, to;
    int length = slot::none, mass = slot::none;  // an arm's slots
};

struct ModelInfo {
    std::string_view name;
    std::string_view description;
    std::span<const Quantity> parameters;  // the start values follow from the model's `Layout`
    std::span<const Link> links;
    std::string_view default_axes = "theta1,theta2";
    std::string_view default_tangent = "theta1";
    std::string_view settings;  // the names of any others that only it has, separated by spaces
};

// What a model promises. Shortcuts and analyses apply only where it does.
struct Traits {
    bool keeps_energy = false;     // when undamped. It then has an `Energy`, and starts too weak to flip are skipped
    bool has_mirror = false;       // negating every θ and ω gives another motion
    bool has_step_rule = false;    // it has `scales`; otherwise the user must give a step
    bool stretches_steps = false;  // it is slower at a lower energy, so that weak starts may take longer steps

    // The CPU steps as many SIMD vectors together as hold this many numbers of state. More hide the latency of a long
    // chain of operations, such as a mass matrix's solve, but spill more registers. It is found by timing.
    int interleaved_numbers = 15;
};

// Bounds over every start angle, from which the planner chooses a step and a precision.
struct ModelScales {
    double fastest_rate;     // rad/s, that the energy allows
    double conditioning;     // in (0, 1]; small when the mass matrix is nearly singular, as under a heavy tip
    double energy;           // J above hanging rest, at most
    double potential_range;  // J
    bool fits_f32;           // whether the coefficients and their products stay inside the range of a float
};

// Whether a ratio of coefficients leaves a float room for the products in a step.
constexpr bool is_moderate(double ratio) {
    return ratio > 1e-14 && ratio < 1e14;
}

enum class ValueKind : std::uint8_t {
    event_time,  // seconds until something happens
    rate,        // an average over the run
    step_error,  // a property of the integration, not of the pendulum
    state,       // the model's variables, each in a channel of its own
};

// How near to the truth a value must be to count as right.
struct Tolerance {
    double relative = 0;
    double absolute = 0;  // for a value per second, per √(l/g) instead, so that units do not matter
};

struct MeasureInfo {
    std::string_view name;
    std::string_view column;  // its name with its unit, as in tables
    std::string_view label;   // of a colour bar
    std::string_view unit;
    std::string_view wording;  // before a value in a sentence
    std::string_view description;
    std::string_view settings;  // the names of those that only it has, separated by spaces
    std::string_view default_t_max;
    std::string_view default_palette;
    ValueKind kind;
    Tolerance tolerance;
    double step_factor;  // the longest step, as a share of the time that a heavy tip takes to whip through
    bool has_mirror;     // whether negating angles and rates leaves each channel unchanged, or negates it
    bool allows_damping;
    bool has_barrier = false;     // whether a start can have the status `cannot_flip`
    std::string_view why_planar;  // the reason, when it has no meaning out of the plane
};

// The optional parts of a measure that it has. kernels/concepts.hpp lists what each needs.
struct Hooks {
    bool events = false;
    bool pause = false;
    bool extra_pause = false;
    bool rescale_time = false;
    bool tangent = false;
    bool deep_zoom = false;
};

}  // namespace pendula
