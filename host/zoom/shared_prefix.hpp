// Finds how long a narrow window's pendulums stay together, and what the engines need to go on from there.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/zoom/patch.hpp"
#include "kernels/engine.hpp"
#include "kernels/trajectory.hpp"

namespace pendula {

class SharedPrefix {
  public:
    // `span` is the window's, in radians or their like. The specs' schedule gives t_max.
    SharedPrefix(SpecAt spec_at, Pace pace, double span, const Control& control);

    // How much farther apart the pendulums are at the end than at the start. Infinite when nothing is left to tell
    // apart: they are all about to finish.
    double growth() const { return growth_; }

    // Ends the prefix on a whole number of the engines' steps. May be called again, for other steps.
    void hand_over(const Schedule& schedule);

    // Refers to this object.
    Prefix view() const { return {steps_, handed_over_.data(), numbers_, grazes_, halvings_}; }

    // One of the window's pendulums, integrated as precisely as the nodes are, up to `time` seconds.
    std::unique_ptr<Trajectory> trajectory(const FlowSpec& spec, const Coordinates& start, double time,
                                           const Control& control) const;

  private:
    struct Progress;

    template <class Number>
    bool follow(Patch<Number> patch, auto& watch, Progress& progress, const Control& control);

    SpecAt spec_at_;
    Pace pace_;
    FlowSpec center_;
    double span_;

    // As of the latest moment at which the engines could take over.
    double time_ = 0;  // in the flow's unit
    double growth_ = 1;
    std::vector<Surface> surfaces_;
    int numbers_ = 0, grazes_ = 0;
    std::int64_t halvings_ = 0;

    // The same, moved back to the last whole step and put in its unit.
    std::uint32_t steps_ = 0;
    std::vector<Surface> handed_over_;
};

}  // namespace pendula
