// Chooses the step, the precision and the prefix of a run by experiment: the cheapest that it sees keep the accuracy
// promise on a sample of the starts. docs/accuracy.md has the method. It uses no clock, and the engines give the same
// bits everywhere, so a recipe has one plan on every machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/tune/pilot/course.hpp"

namespace pendula {

inline constexpr int most_pilot_starts = 610;

// How many starts a pilot can afford for a run of so many. Fewer than the most when a few pendulums run very long;
// and 0 when not even a few trials are affordable, which leaves the first guess.
int pilot_size(const Job& first_guess, double samples);

struct Verdict {
    Attempt numerics;
    std::optional<PilotReport> report;  // nothing for a measure of the step's own error
};

Verdict run_pilot(const Course& course, const Sample& sample, const Control& control);

// Such as "pilot: 76 % of 610 starts are steady, and 99.8 % of those right; …".
std::string summary_of(const PilotReport& report, double t_max);

// Adds one if the promise is not kept, with what would keep it.
void warn_if_broken(const PilotReport& report, const Settings& settings, std::vector<std::string>& warnings);

}  // namespace pendula
