// How models and measures describe themselves to the planner, the painter and the user.
#pragma once

#include <cstdint>
#include <string_view>

namespace pendula {

struct ModelInfo {
    std::string_view name;
    std::string_view description;
    std::string_view parameters;  // their names, separated by spaces
    std::string_view default_axes = "theta1,theta2";
    std::string_view default_tangent = "theta1";
    int arms = 2;
    bool is_planar = true;
    bool is_chain = true;  // the second arm hangs from the first, and not beside it
    bool uniform_rods = false;

    constexpr int degrees_of_freedom() const { return is_planar ? arms : 2 * arms; }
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
    std::string_view why_planar;  // the reason, when it has no meaning out of the plane
};

}  // namespace pendula
