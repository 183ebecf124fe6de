// Finishes a draft: finds any shared prefix, and has the pilot choose the step and the precision.
#pragma once

#include <memory>

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

class WindowPrefixes;

// In two stages, for those who can show something before the pilot has run.
class Planner {
  public:
    // Throws as `draft_plan` does, and when no prefix resolves a narrow window.
    explicit Planner(const Recipe& recipe, const Control& control = {});

    // Good for a glimpse or a colour range, and not to be stored. If the recipe records its plan, it is that.
    Plan first_guess() const;

    Plan finished(const Control& control = {}) const;

  private:
    Draft draft_;
    Requirements requirements_;  // that are left after any prefix
    Numerics guess_;
    std::shared_ptr<WindowPrefixes> prefixes_;  // of a narrow window
};

// Both stages. They take a hundredth of a second for most maps, and up to a second or two for a deep zoom.
Plan make_plan(const Recipe& recipe, const Control& control = {});

}  // namespace pendula
