// The plain data that tells an engine what to integrate. It is the same on the host and on a device.
#pragma once

#include <cstdint>

#include "kernels/interface/coordinates.hpp"

namespace pendula {

enum class Precision : std::uint8_t { f32, f64 };

// Steps are counted in integers, and only the last is shortened, so that a run ends at exactly t_max.
struct Schedule {
    double t_max = 0;  // s
    double dt = 0;     // s
    std::uint32_t steps = 0;
    double last_step = 1;                  // its length, in (0, 1] of dt
    std::uint32_t pause_every = 1U << 31;  // steps between rescalings and other checks; a power of two
};

// The settings of all measures; each reads its own.
template <class Number>
struct BasicMeasureSettings {
    std::uint32_t watched = ~0U;  // one bit for each arm whose flip counts
    bool energy_skip = true;
    double transient = 0;    // s
    Coordinates tangent{1};  // at the start
    Number cos_perturb{1}, sin_perturb{0};
    Number cos_threshold{1}, sin_threshold{0};
};
using MeasureSettings = BasicMeasureSettings<double>;

struct Job {
    int model = 0;    // index into `Kernels`
    int measure = 0;  // index into `Measures`
    bool damped = false;
    Precision precision = Precision::f32;
    Schedule schedule;
    MeasureSettings settings;
};

// Of one lane: its pendulum, and any twin or tangent.
int numbers_in_state(const Job& job);

// The number of values that it gives a sample.
int channel_count(const Job& job);

}  // namespace pendula
