// The plain data that tells an engine what to integrate. It is the same on the host and on a device.
#pragma once

#include <cstdint>

#include "kernels/interface/coordinates.hpp"
#include "kernels/interface/outcome.hpp"
#include "kernels/interface/schedule.hpp"
#include "kernels/interface/setup.hpp"

namespace pendula {

enum class Precision : std::uint8_t { f32, f64 };

// The settings of all measures; each reads its own.
template <class Number>
struct BasicMeasureSettings {
    std::uint32_t watched = ~0U;  // one bit for each arm, angle, event or invariant that counts
    bool energy_skip = true;
    bool restores_energy = false;  // at each pause of a flip
    bool can_escape = false;       // whether a motion that blows up has been seen to do so by right
    double transient = 0;          // s
    Coordinates tangent{1};        // at the start
    Number cos_perturb{1}, sin_perturb{0};
    Number cos_threshold{1}, sin_threshold{0};
    double perturb = 0, threshold = 0;  // the same in radians; or, without angles, in the variables' unit

    constexpr Status status_when_lost() const { return can_escape ? Status::escapes : Status::failed; }
};
using MeasureSettings = BasicMeasureSettings<double>;

// Lets the starts with less energy take longer steps than the schedule's.
struct Stretch {
    double most = 1;         // times as long
    double full_energy = 1;  // in potential ranges above rest; a start with so much takes the schedule's own step
    bool operator==(const Stretch&) const = default;
};

class Equations;

struct Job {
    int model = 0;    // index into `Kernels`
    int measure = 0;  // index into `Measures`
    bool damped = false;
    Precision precision = Precision::f32;
    Schedule schedule;
    MeasureSettings settings;
    Stretch stretch;
    const Equations* typed = nullptr;  // a typed system, in place of `model`; only the host may follow it
};

// What a measure sees of a job: its own lane's steps, and the settings.
struct Task {
    const Schedule& schedule;
    const MeasureSettings& settings;
};

// The steps that an engine gives this pendulum, as a job that stretches them no further.
Job job_of_start(const Job& job, const Setup& setup);

// Of one lane: its pendulum, and any twin or tangent.
int numbers_in_state(const Job& job);

// The number of values that it gives a sample.
int channel_count(const Job& job);

}  // namespace pendula
