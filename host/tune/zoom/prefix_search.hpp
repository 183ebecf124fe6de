// Finds how long a narrow window's pendulums stay together, and what the engines need to go on from there.
#pragma once

#include <cstdint>
#include <vector>

#include "host/recipe/resolved.hpp"
#include "host/tune/zoom/patch.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

class PrefixSearch {
  public:
    // `span` is the window's, in radians or their like. The specs' schedule gives t_max.
    // Each level allows errors a hundredth of the last one's.
    PrefixSearch(SpecAt spec_at, Pace pace, double span, int level, const Control& control);

    // How much farther apart the pendulums are at the end than at the start. Infinite when nothing is left to tell
    // apart: they are all about to finish.
    double growth() const { return end_.growth; }

    // Ends the prefix on a whole number of the engines' steps, which may be 0.
    SharedPrefix handed_over(const Schedule& schedule) const;

  private:
    struct Progress;

    // With more care, more nodes stay in double-doubles for longer. False if it has ended for the lack of that.
    bool search(int care, const Control& control);
    double early_strictness() const;  // while the window is flat

    template <class Number>
    bool follow(Patch<Number> patch, auto& watch, Progress& progress, const Control& control);

    SpecAt spec_at_;
    Pace pace_;
    FlowSpec center_;
    double span_;
    double strictness_;   // by which the errors that level 0 allows are multiplied
    Patch<Double> grid_;  // at the start

    // A moment at which the engines could take over.
    struct Moment {
        double time = 0;  // in the flow's unit
        double growth = 1;
        std::vector<Surface> surfaces;
        int numbers = 0, events = 0;
        std::int64_t halvings = 0;
    };
    Moment end_;
};

}  // namespace pendula
