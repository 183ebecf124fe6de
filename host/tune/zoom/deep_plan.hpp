// The part of planning that belongs to narrow windows.
#pragma once

#include <map>
#include <vector>

#include "host/plan/plan.hpp"
#include "host/tune/pilot/course.hpp"
#include "host/tune/zoom/prefix_search.hpp"

namespace pendula {

// Searches for each level of prefix when it is first asked for.
class WindowPrefixes final : public PrefixLevels {
  public:
    WindowPrefixes(Draft draft, const Control& control);

    int most() const override;

    const SharedPrefix& prefix(int level, const Schedule& schedule, const Control& control) override;

    // What is left for the engines after the first level.
    Requirements requirements_left() const;

    // Whether f32 would lose the pixels' differences in a way that no trial of their values shows.
    bool needs_f64() const;

    // Empty unless the prefix leaves the window too narrow for f64; and then the message.
    std::string problem() const;

  private:
    const PrefixSearch& search(int level, const Control& control);

    Draft draft_;
    std::vector<PrefixSearch> searches_;                   // by level
    std::map<std::pair<int, double>, SharedPrefix> ends_;  // by level and step
};

// The energy is smooth, so a coarse grid tells; and starts just over the barrier all but never flip.
bool nothing_can_flip(const Draft& draft);

// Replaces any prefix that the draft has.
void attach(Draft& draft, SharedPrefix prefix);

// The plan with other steps or another t_max; and, if it had a prefix, with one of this level found anew for its own
// window.
Plan with_steps(Plan plan, double t_max, double dt, int level = 0, const Control& control = {});

}  // namespace pendula
