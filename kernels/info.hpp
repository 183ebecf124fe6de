// How models and measures describe themselves to the planner, the painter and the user.
#pragma once

#include <cstdint>
#include <string_view>

namespace pendula {

struct ModelInfo {
    std::string_view name;
    std::string_view description;
    std::string_view parameters;  // their names, separated by spaces
};

// Bounds over every start angle, from which the planner chooses a step and a precision.
struct ModelScales {
    double fastest_rate;     // rad/s, that the energy allows
    double conditioning;     // in (0, 1]; small when the mass matrix is nearly singular, as under a heavy tip
    double energy;           // J above hanging rest, at most
    double potential_range;  // J
    bool fits_f32;           // whether the coefficients and their products stay inside the range of a float
};

enum class ValueKind : std::uint8_t {
    event_time,  // seconds until something happens
    rate,        // an average over the run
    step_error,  // a property of the integration, not of the pendulum
};

struct MeasureInfo {
    std::string_view name;
    std::string_view label;  // of a colour bar
    std::string_view unit;
    std::string_view description;
    std::string_view parameters;  // their names, separated by spaces
    std::string_view default_t_max;
    std::string_view default_palette;
    ValueKind kind;
    double step_factor;  // the longest step, as a share of the time that a heavy tip takes to whip through
    bool has_mirror;     // whether negating angles and rates leaves the value unchanged
    bool has_chores;     // whether it needs pauses even when undamped
    bool allows_damping;
};

}  // namespace pendula
