// Watches a patch for the measure's event. An arm that clearly passes the top ends the prefix, and the engines find
// the moment. One that only just reaches it splits the window along an edge too fine for them, so the edge is
// interpolated.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/tune/zoom/patch.hpp"

namespace pendula {

enum class Outlook : std::uint8_t {
    clear,       // the prefix can go on
    all_finish,  // every pendulum is about to have its event
    unclear,     // the engines must take over, and tell the pendulums apart themselves
};

// Times are in the flow's unit.
template <class Number>
class EventWatch {
  public:
    EventWatch(int triggers, Pace pace, double unit) : pace_(pace), unit_(unit), passes_(triggers) {}

    // Goes on from a watch over other nodes.
    template <class Other>
    explicit EventWatch(const EventWatch<Other>& other) : EventWatch(0, other.pace_, other.unit_) {
        surfaces = other.surfaces;
        for (const auto& pass : other.passes_) passes_.push_back({pass.side, pass.settled_at});
    }

    // A window that straddles the top from the start.
    Outlook open(const Patch<Number>& patch);

    // Looks at a stride from `time`. `spread` is the nodes', in radians.
    Outlook watch(const Patch<Number>& before, const Patch<Number>& after, double time, double spread);

    // Whether every borderline event found lies wholly before this time, so that the engines could take over.
    bool is_settled(double time) const;

    std::vector<Surface> surfaces;  // of the borderline events found, as `Prefix` lists them

  private:
    template <class Other>
    friend class EventWatch;

    // A pass by the top that has been dealt with. It is not watched until every node has left.
    struct Pass {
        double side = 0;  // the sign of the height before and after; 0 when there is no pass
        double settled_at = 0;
    };

    Outlook follow_pass(int trigger, const Patch<Number>& patch, double time);
    Outlook add_borderline_event(int trigger, const Patch<Number>& patch, double side, double time, double spread);

    Pace pace_;
    double unit_;  // s
    std::vector<Pass> passes_;
};

}  // namespace pendula
