// The plain data that tells an engine what to integrate. It is the same on the host and on a device.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "kernels/interface/coordinates.hpp"

namespace pendula {

// What a sample can hold besides a number.
inline constexpr double not_by_t_max = std::numeric_limits<double>::infinity();
inline constexpr double out_of_reach = -not_by_t_max;  // too little energy ever to flip; +inf in users' files
inline constexpr double failed = std::numeric_limits<double>::quiet_NaN();

// A centre of mass or an inertia that follows from the model's shape.
inline constexpr double from_shape = -1;

// One pendulum and its start, in SI units. Angles are given by their cosine and sine.
template <class Number>
struct BasicSetup {
    Number cos1{1}, sin1{0}, cos2{1}, sin2{0};
    Number omega1{0}, omega2{0};
    Number cos_phi1{1}, sin_phi1{0}, cos_phi2{1}, sin_phi2{0};  // out of the plane
    Number phidot1{0}, phidot2{0};
    Number m1{1}, m2{1}, l1{1}, l2{1};
    Number g{0}, damping{0}, stiffness{0};
    Number com1{from_shape}, com2{from_shape}, inertia1{from_shape}, inertia2{from_shape};
    Number uniform_rods{0};  // the shape: 1 for uniform rods, 0 for point masses
};
using Setup = BasicSetup<double>;

enum class Precision : std::uint8_t { f32, f64 };

// Steps are counted in integers, and only the last is shortened, so that a run ends at exactly t_max.
struct Schedule {
    double t_max = 0;  // s
    double dt = 0;     // s
    std::uint32_t steps = 0;
    double last_step = 1;                  // its length, in (0, 1] of dt
    std::uint32_t pause_every = 1U << 31;  // steps between a lane's chores; a power of two
};

// The settings of all measures; each reads its own.
template <class Number>
struct BasicMeasureSettings {
    std::array<bool, 2> watched{true, true};  // arms whose flip counts
    bool energy_skip = true;
    double transient = 0;                             // s
    Coordinates tangent{ArmCoordinates{.theta = 1}};  // at the start
    Number cos_perturb{1}, sin_perturb{0};
    Number cos_threshold{1}, sin_threshold{0};
};
using MeasureSettings = BasicMeasureSettings<double>;

struct Job {
    int model = 0;    // index into `Models`
    int measure = 0;  // index into `Measures`
    bool damped = false;
    Precision precision = Precision::f32;
    Schedule schedule;
    MeasureSettings settings;
};

}  // namespace pendula
