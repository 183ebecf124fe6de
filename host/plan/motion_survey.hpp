// Watches some starts of a typed system move, under RK4 with a step that adapts. A built-in model has a formula for its
// scales; a typed one has this. Every machine finds the same.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/recipe/settings.hpp"

namespace pendula {

inline constexpr int surveyed_starts = 16;  // at most

// Beside a singularity some starts need any step, however short, and they may not hold up all the others.
inline constexpr double most_steps_for_a_few = 1e5;

enum class Ending : std::uint8_t {
    goes_on,  // to t_max, or for as long as it was watched
    escapes,
    stops,  // at a singularity, or at the edge of a function's domain
    cannot_exist,
};

struct SurveyedMotion : MotionScales {
    Ending ending = Ending::goes_on;
    double briefest_step = infinity;  // s, that just follows its briefest part, such as a wall; a jump does not count
    bool is_soaring = false;          // it has grown eightfold in the later half of its time
};

// Whether its slopes may jump, as a tangent's do at a kink. RK4 is then only of first order.
bool has_jumps(const Job& job);

// Of the job it takes the system, t_max, and any tangent or events.
std::vector<SurveyedMotion> survey_motions(const Job& job, std::span<const Setup> starts, int most_steps = 1500);

// What suits all but the rarest of them.
MotionScales typical_scales(const Job& job, std::span<const Setup> starts);

// The rate for which the rules of accuracy.hpp give such a step, in 1/s.
inline double rate_for(const MotionScales& scales) {
    return 0.25 / scales.step;
}

}  // namespace pendula
