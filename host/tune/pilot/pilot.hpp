// Chooses the step, the precision and the prefix of a run by experiment: the cheapest that it sees keep the accuracy
// promise on a sample of the starts. docs/accuracy.md has the method. It uses no clock, and the engines give the same
// bits everywhere, so a recipe has one plan on every machine.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/tune/pilot/course.hpp"

namespace pendula {

struct Verdict {
    Job job;
    int prefix_level = 0;
    std::optional<PilotReport> report;  // nothing for a measure of the step's own error
    bool holds_energy = true;           // within the bound on its drift
};

// A given step is tried only where the rules leave it in doubt.
bool needs_pilot(const Settings& settings, const Requirements& requirements);

using Sampler = std::function<Sample(int most_starts)>;

// For a run of so many samples. Nothing when it is of a few pendulums, and so long that no trial can be afforded.
// It warns of what its report does not hold.
std::optional<Verdict> run_pilot(Course course, double samples, const Sampler& sampler,
                                 std::vector<std::string>& warnings, const Control& control);

// Such as "76 % of 610 starts are steady, and 99.8 % of those right; …".
std::string summary_of(const PilotReport& report, double t_max);

// Adds a warning if the promise is not kept, with what would keep it.
void warn_if_broken(const PilotReport& report, const Settings& settings, std::vector<std::string>& warnings);

}  // namespace pendula
