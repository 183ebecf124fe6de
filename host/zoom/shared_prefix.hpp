// Finds how long a narrow window's pendulums stay together, and what the engines need to go on from there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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
    double growth() const { return end_.growth; }

    // The same, but ending while the window is still nearly flat; nothing if it ends there anyway.
    std::optional<SharedPrefix> shortened() const;

    // Ends the prefix on a whole number of the engines' steps. May be called again, for other steps.
    void hand_over(const Schedule& schedule);

    // Refers to this object.
    Prefix view() const { return {steps_, handed_over_.data(), end_.numbers, end_.grazes, end_.halvings}; }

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

    // A moment at which the engines could take over.
    struct Moment {
        double time = 0;  // in the flow's unit
        double growth = 1;
        std::vector<Surface> surfaces;
        int numbers = 0, grazes = 0;
        std::int64_t halvings = 0;
    };
    Moment end_, last_flat_;

    // The end, moved back to the last whole step and put in its unit.
    std::uint32_t steps_ = 0;
    std::vector<Surface> handed_over_;
};

}  // namespace pendula
