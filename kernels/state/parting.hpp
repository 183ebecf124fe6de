// The gap between an arm and its twin, in a plane and in space.
//
// `gap` gives it as an arm: its angle and that angle's rate. `Parting::margin` is cheap enough to ask at every step,
// and is negative when the gap is past the threshold, or so near that it may have been past it during the step.
#pragma once

#include "kernels/state/arm.hpp"
#include "kernels/state/rod.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class AnyArm>
struct Parting;

template <class Real>
HOST_DEVICE Arm<Real> gap(const Arm<Real>& arm, const Arm<Real>& twin) {
    return {twin.direction - arm.direction, twin.rate - arm.rate};
}

template <class Real>
struct Parting<Arm<Real>> {
    Direction<Real> limit;  // with a radius that cancels the gap's

    HOST_DEVICE void set(const MeasureSettings& settings, double normaliser) {
        // The margin is sin(limit − gap), which near 180° is small for a small gap too; so the limit stops at 143°.
        const bool is_wide = settings.cos_threshold <= -0.8;
        limit = {Real(inverse_square_radius(normaliser) * (is_wide ? -0.8 : settings.cos_threshold)),
                 Real(inverse_square_radius(normaliser) * (is_wide ? 0.6 : settings.sin_threshold))};
    }

    HOST_DEVICE Real margin(const Arm<Real>& arm, const Arm<Real>& twin) const {
        auto [direction, rate] = gap(arm, twin);
        Real left = sine(limit - Direction<Real>{direction.x, magnitude(direction.y)});
        return neg_mul_add(Real(2), magnitude(rate), left);
    }
};

// From the chord between the two tips, which stays accurate for a small gap.
template <class Real>
HOST_DEVICE Arm<Real> gap(const Rod<Real>& rod, const Rod<Real>& twin) {
    const Vector<Real> chord = twin.direction - rod.direction;
    const Real chord_squared = dot(chord, chord);
    const Real sine_squared = chord_squared * (Real(1) - chord_squared / Real(4));
    const Real sine = Real(0) < sine_squared ? square_root(sine_squared) : Real(0);
    return {{Real(1) - chord_squared / Real(2), sine},
            Real(0) < sine ? dot(chord, twin.rate - rod.rate) / sine : Real(0)};
}

template <class Real>
struct Parting<Rod<Real>> {
    Real limit;  // of the squared chord

    HOST_DEVICE void set(const MeasureSettings& settings, double /*normaliser*/) {
        limit = Real(0.999 * (square(settings.sin_threshold) + square(1 - settings.cos_threshold)));
    }

    HOST_DEVICE Real margin(const Rod<Real>& rod, const Rod<Real>& twin) const {
        Vector<Real> chord = twin.direction - rod.direction;
        return neg_mul_add(Real(4), magnitude(dot(chord, twin.rate - rod.rate)), limit - dot(chord, chord));
    }
};

}  // namespace pendula::inline PENDULA_TARGET
