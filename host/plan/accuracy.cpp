#include "host/plan/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/plan/motion_survey.hpp"

namespace pendula {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

// An axis's span, in a unit in which an error matters as much as one of that many radians in an angle.
double relative_span(const Settings& settings, const Axis& axis, const Setup& center, double fastest_rate) {
    const double span = axis.span.to_double();
    if (axis.is_angle()) return span * radians_per_degree;
    if (axis.is_log) return span * std::numbers::ln10;
    if (const int slot = axis.parameter->slot; settings.model->is_typed())
        return span / (axis.parameter->group == Group::start ? settings.motion.sizes.at(slot)
                                                             : std::max({std::fabs(center[slot]), span, tiny}));
    return span / typical_size(*axis.parameter, center[axis.parameter->slot], fastest_rate);
}

// The shift that the promise names, likewise.
double promised_shift(const Settings& settings, const Axis& axis, const Setup& center, double fastest_rate) {
    return relative_span(settings, axis, center, fastest_rate) / std::max(promised_parts, 2.0 * axis.pixels);
}

// The window's corners, the middles of its sides, and its centre.
std::vector<Setup> probes_of(const Window& window, const Setup& center) {
    const auto assign_at = [](Setup& probe, const Axis& axis, double share) {
        const Precise value = axis.value_at(share * axis.pixels);
        const bool is_just_under_zero = axis.parameter->least == 0 && value.to_double() < 0;
        assign(probe, *axis.parameter, is_just_under_zero ? 0 : value);
    };
    std::vector<Setup> probes;
    for (const double across : {0.0, 0.5, 1.0}) {
        for (const double down : {0.0, 0.5, 1.0}) {
            Setup& probe = probes.emplace_back(center);
            assign_at(probe, window.x, across);
            assign_at(probe, window.y, down);
        }
    }
    return probes;
}

// Steps come from the ladder 0.005 × 2^(k/2), so that a small change of settings rarely changes the step.
double rung_below(double dt) {
    const double octave = std::ldexp(0.005, std::ilogb(dt / 0.005));
    return octave * std::numbers::sqrt2 <= dt ? octave * std::numbers::sqrt2 : octave;
}

// The most that any arm may turn in a step, in radians. The error in an angle goes as its fourth power.
double turn_for_shift(const Requirements& requirements) {
    const double wide_turn = std::min(0.125, requirements.step_factor * requirements.scales.conditioning);
    return wide_turn * std::min(1.0, std::sqrt(std::sqrt(std::max(requirements.shift, finest_shift) / 2e-5)));
}

// Rounding in f32 moves an angle like a random walk, by about so many radians.
double f32_scatter(double steps) {
    return 7e-8 * std::sqrt(steps);
}

// RK4 loses a share of the energy that goes as turn⁶ a step, and more under spin, which keeps the arms at full speed.
double turn_for_drift(const Requirements& requirements) {
    const ModelScales& scales = requirements.scales;
    const double spin_share = scales.energy > 0 ? 1 - scales.potential_range / scales.energy : 0;
    const double loss = 1.5e-4 * (1 + 5 * spin_share) * scales.fastest_rate * requirements.t_max;
    return scales.conditioning * std::pow(requirements.most_drift / 2 / loss, 0.2);
}

}  // namespace

double typical_size(const Parameter& quantity, double value, double fastest_rate) {
    if (quantity.angle_form != AngleForm::direction) return value;  // a typed system's
    const bool is_rate = quantity.group == Group::start || quantity.slot == slot::damping;
    return is_rate ? fastest_rate / 8 : value;
}

ModelScales harder(const ModelScales& a, const ModelScales& b) {
    const bool a_is_more_energetic = a.energy * b.potential_range > b.energy * a.potential_range;
    const ModelScales& energetic = a_is_more_energetic || b.potential_range == 0 ? a : b;
    return {std::max(a.fastest_rate, b.fastest_rate), std::min(a.conditioning, b.conditioning), energetic.energy,
            energetic.potential_range, a.fits_f32 && b.fits_f32};
}

Requirements requirements_of_motion(const MotionScales& motion, double t_max) {
    return {.scales = {.fastest_rate = rate_for(motion),
                       .conditioning = 1,
                       .energy = 1,
                       .potential_range = 1,
                       .fits_f32 = true},
            .t_max = t_max};
}

Requirements requirements_of_pendulum(const ModelEntry& model, const Setup& setup, double t_max) {
    if (model.is_typed())
        return requirements_of_motion(typical_scales({.schedule = {t_max}, .typed = model.equations}, {&setup, 1}),
                                      t_max);
    Requirements requirements{.scales = model.scales(setup), .t_max = t_max};
    // With no gravity and no spin nothing moves, and any step will do.
    requirements.scales.fastest_rate = std::max(requirements.scales.fastest_rate + setup[slot::damping], 1 / t_max);
    return requirements;
}

Requirements requirements_of_map(const Settings& settings, const Window& window, const Setup& setup) {
    const ModelEntry& model = *settings.model;
    const double t_max = settings.t_max;
    Requirements requirements = model.is_typed() ? requirements_of_motion(settings.motion, t_max)
                                                 : requirements_of_pendulum(model, setup, t_max);
    for (const Setup& probe : model.is_typed() ? std::vector<Setup>() : probes_of(window, setup)) {
        requirements.scales = harder(requirements.scales, requirements_of_pendulum(model, probe, t_max).scales);
    }
    if (!(requirements.scales.conditioning > 0))
        throw InputError("the window reaches arms without inertia, where com1, inertia1 and inertia2 are all 0");

    const double rate = requirements.scales.fastest_rate;
    requirements.span =
        std::max(relative_span(settings, window.x, setup, rate), relative_span(settings, window.y, setup, rate));
    // With square pixels the promise is stated in the width alone. A single row or column has no detail across it.
    const bool same_unit = window.x.is_angle() && window.y.is_angle();
    const double across = promised_shift(settings, window.x, setup, rate);
    const double up = promised_shift(settings, window.y, setup, rate) *
                      (same_unit ? std::max(1.0, 1.0 * window.x.pixels / window.y.pixels) : 1);
    const bool is_line = (window.x.pixels == 1) != (window.y.pixels == 1);
    requirements.is_shift_vertical = is_line ? window.x.pixels == 1 : up < across;
    requirements.shift = requirements.is_shift_vertical ? up : across;

    return with_measure(requirements, settings, loses_energy(setup));
}

Requirements with_measure(Requirements requirements, const Settings& settings, bool is_damped) {
    const MeasureEntry& measure = *settings.measure;
    const bool has_angles = std::ranges::any_of(settings.model->variables, &Variable::is_angle);
    if (lists(measure.settings, "perturb"))
        requirements.perturb =
            settings.perturb.to_double() * (has_angles ? radians_per_degree : 1 / settings.motion.sizes[0]);
    requirements.step_factor = measure.step_factor;
    if (settings.model->keeps_energy && !is_damped) requirements.most_drift = 1e-2;
    if (measure.kind == ValueKind::step_error)
        requirements.most_drift = 1e-3 * requirements.scales.potential_range / requirements.scales.energy;
    return requirements;
}

double widest_step(const Requirements& requirements) {
    return first_guess(
               {.scales = requirements.scales, .t_max = requirements.t_max, .step_factor = requirements.step_factor})
        .dt;
}

double distance_from_equilibrium(const Layout& layout, const Window& window, const Setup& setup,
                                 const Requirements& requirements) {
    if (layout.arms == 0 || window.x.parameter->group != Group::start || window.y.parameter->group != Group::start)
        return 1;
    double distance = 0;
    for (const Setup& probe : probes_of(window, setup)) {
        for (int i = 0; i < layout.variable_count(); ++i) {
            distance =
                std::max(distance, layout.is_angle(i) ? std::fabs(probe[slot::sine_of(i)])
                                                      : std::fabs(probe[i]) * 8 / requirements.scales.fastest_rate);
        }
    }
    return std::min(distance, 1.0);
}

Requirements after_growth(Requirements requirements, double growth) {
    requirements.shift = std::min(1.0, requirements.shift * growth);
    requirements.perturb =
        std::min(1.0, requirements.perturb * std::max(1.0, growth / 10));  // twins may spread more slowly
    return requirements;
}

bool f32_tells_starts_apart(const Requirements& requirements, double dt) {
    return requirements.scales.fits_f32 && requirements.shift >= f32_scatter(requirements.t_max / dt);
}

Numerics first_guess(const Requirements& requirements) {
    const ModelScales& scales = requirements.scales;
    double turn = turn_for_shift(requirements);
    if (requirements.most_drift < 1) turn = std::min(turn, turn_for_drift(requirements));
    const double dt = rung_below(turn / scales.fastest_rate);

    const double steps = requirements.t_max / dt;
    const double scatter = f32_scatter(steps);
    const double drift = 2 * scatter + f32_drift_a_step * steps;
    const auto f64_because = [&](const char* reason) { return Numerics{dt, Precision::f64, reason}; };
    if (!scales.fits_f32) return f64_because("the arms differ too much in size");
    if (scales.conditioning < poor_conditioning)
        return f64_because("the tip is so heavy that its motion is ill-conditioned");
    if (requirements.shift < scatter) return f64_because("the starts lie so close together");
    if (requirements.perturb < 50 * scatter) return f64_because("the twins start so close together");
    if (requirements.most_drift < 1 && drift > requirements.most_drift / 2) return f64_because("the run is so long");
    return {dt, Precision::f32, ""};
}

double coarsest_step(const Requirements& requirements) {
    const Requirements wide{.scales = requirements.scales, .step_factor = requirements.step_factor};
    return 6 * rung_below(turn_for_shift(wide) / requirements.scales.fastest_rate);
}

}  // namespace pendula
