// What the accuracy promise asks of a run, and the rules that guess a step and a precision for it. The pilot, in tune/,
// starts from that guess. docs/accuracy.md gives the promise and these rules.
#pragma once

#include <string>

#include "host/plan/window.hpp"
#include "host/recipe/settings.hpp"
#include "host/system/catalog.hpp"

namespace pendula {

// What a job asks of the integrator.
struct Requirements {
    ModelScales scales{};  // the hardest case; its rate includes the damping
    double t_max = 0;      // s
    double shift = 1;      // rad, or its like on another axis: the change of start that errors must stay under
    double span = 1;       // likewise: the window's longer side
    bool is_shift_vertical = false;  // which axis asks for that shift
    double perturb = 1;              // rad, between twins
    double step_factor = 0.3;
    double most_drift = 1;  // of the energy over the run, as a share of itself; 1 for no limit
};

struct Numerics {
    double dt;  // s
    Precision precision;
    std::string why_f64;  // empty for f32
};

// The promise names a shift of one of so many parts of the window.
inline constexpr double promised_parts = 16384;

// The smallest shift, in radians, that f64 can honour.
inline constexpr double finest_shift = 1e-13;

// The narrowest window, in radians, that a prefix can: 1e-18°, less a margin for rounding.
inline constexpr double finest_span = 1.7453e-20;

// What rounding in f32 adds to the energy's drift in each step, as a share of the energy.
inline constexpr double f32_drift_a_step = 6e-10;

// Under this conditioning the outer arm so outweighs the inner one that f32 will not do.
inline constexpr double poor_conditioning = 0.06;

// The change of a rate or a parameter, near this value, that matters as much as a radian does in an angle.
double typical_size(const Parameter& quantity, double value, double fastest_rate);

// Bounds that hold for both.
ModelScales harder(const ModelScales& a, const ModelScales& b);

Requirements requirements_of_motion(const MotionScales& motion, double t_max);
Requirements requirements_of_pendulum(const ModelEntry& model, const Setup& setup, double t_max);

// `setup` is the window's centre. Panning along an angle cannot change the result.
Requirements requirements_of_map(const Settings& settings, const Window& window, const Setup& setup);

// Adds what the measure asks for to what the starts do.
Requirements with_measure(Requirements requirements, const Settings& settings, bool is_damped);

// The step for a wide window and a short run, in seconds.
double widest_step(const Requirements& requirements);

// The largest sine or scaled rate in a window of starts, or 1. Near an equilibrium, errors shrink along with it.
double distance_from_equilibrium(const Layout& layout, const Window& window, const Setup& setup,
                                 const Requirements& requirements);

// What is left for the engines once a window has spread by a factor.
Requirements after_growth(Requirements requirements, double growth);

// By rule alone. It is usually too careful, and now and then not careful enough.
Numerics first_guess(const Requirements& requirements);

// No trial can vouch for a longer step, in seconds: a rare start that it has not seen could blow up.
double coarsest_step(const Requirements& requirements);

// False when f32 cannot hold the pendulum, or would blur the picture, however near to the truth each value stays.
bool f32_tells_starts_apart(const Requirements& requirements, double dt);

}  // namespace pendula
