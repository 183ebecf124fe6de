// A pendulum as people describe it: by its angles and their rates, and by where its parts are.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "kernels/interface/setup.hpp"

namespace pendula {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

// A model's variables, in rad and rad/s, in the order of their slots. Any further ones are 0.
using Coordinates = std::array<double, most_variables>;

// One arm's part of them. It points along (sin θ cos φ, −cos θ cos φ, sin φ); in a plane φ is 0.
struct ArmCoordinates {
    double theta = 0, omega = 0;
    double phi = 0, phidot = 0;
};

// Which variable is which: every arm's θ, then every arm's ω, and out of the plane φ and its rate likewise.
struct Layout {
    int arms;
    bool is_planar = true;

    // The slot of a periodic drive's angular frequency. Its phase is then one more arm of the state, after the others,
    // which starts at 0 and which the model gives no acceleration. That is how time enters the equations.
    int drive = slot::none;

    constexpr int degrees_of_freedom() const { return is_planar ? arms : 2 * arms; }
    constexpr int variable_count() const { return 2 * degrees_of_freedom(); }
    constexpr bool is_autonomous() const { return drive == slot::none; }

    constexpr int theta(int arm) const { return arm; }
    constexpr int omega(int arm) const { return arms + arm; }
    constexpr int phi(int arm) const { return 2 * arms + arm; }
    constexpr int phidot(int arm) const { return 3 * arms + arm; }
    constexpr bool is_angle(int variable) const { return variable / arms % 2 == 0; }

    // All 0 for a drive's phase.
    constexpr ArmCoordinates arm_of(const Coordinates& all, int arm) const {
        if (arm >= arms) return {};
        return {all[theta(arm)], all[omega(arm)], is_planar ? 0 : all[phi(arm)], is_planar ? 0 : all[phidot(arm)]};
    }

    constexpr void set_arm(Coordinates& all, int arm, const ArmCoordinates& to) const {
        all[theta(arm)] = to.theta;
        all[omega(arm)] = to.omega;
        if (is_planar) return;
        all[phi(arm)] = to.phi;
        all[phidot(arm)] = to.phidot;
    }

    // These replace a setup's start. Maths libraries differ in the last bit, so maps do not use them.
    void set_variable(Setup& setup, int variable, double value) const {
        if (!is_angle(variable)) return void(setup[variable] = value);
        setup[variable] = std::cos(value);
        setup[slot::sine_of(variable)] = std::sin(value);
    }
    void set_start(Setup& setup, const Coordinates& start) const {
        for (int i = 0; i < variable_count(); ++i) set_variable(setup, i, start[i]);
    }
};

struct Point {
    double x = 0, y = 0, z = 0;  // metres; y points up
};

// The model's `Link`s join its points.
struct Pose {
    Coordinates variables{};                           // with the angles unwrapped
    std::array<Point, most_arm_variables / 2> points;  // the arms' tips, each from the pivot that it hangs from
    double energy = 0;                                 // J; 0 for a model that has none, and NaN after a failure
    double time = 0;                                   // s
};

}  // namespace pendula
