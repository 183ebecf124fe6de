// When two runs of a sample count as the same, and up to what time they do. The pilot and `--check` both go by this.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/recipe/settings.hpp"
#include "kernels/interface/results.hpp"

namespace pendula {

// Nine in ten values must agree for a time to be trusted.
inline constexpr double trusted_share = 0.9;

class Agreement {
  public:
    // A rate's tolerance follows the pendulum's own time: for an exponent, 0.01 /s for 1 m on Earth.
    Agreement(const Settings& settings, const Setup& setup);

    // Within this share of each channel's tolerance. A failure agrees with nothing.
    bool holds(const Outcome& got, const Outcome& truth, double share = 1) const;

    // The share of the samples for which it holds.
    double share(const Results& got, const Results& truth) const;

    // For a measure of events: the time up to which the trusted share of them is seen to agree.
    double horizon_of_events(const Results& got, const Results& truth, double t_max) const;

    Tolerance tolerance(int channel) const { return channels_.at(channel).tolerance; }

    // Such as "10 % or 1e-05", or "0.02 rad and 0.02 rad/s".
    std::string text() const;

  private:
    std::vector<Channel> channels_;
};

// For any other measure: the longest run, to a tenth of itself, at which `share_at` reaches the trusted share. It is
// known to do so at `good` seconds, and not at `bad`.
double horizon_of_runs(double good, double bad, const std::function<double(double t_max)>& share_at);

// Such as "values can be taken one by one up to 14 s, and statistically beyond".
std::string horizon_text(double horizon, double t_max);

}  // namespace pendula
