// Seconds until one of a typed system's formulas first rises through zero.
#pragma once

#include "kernels/measures/final_state.hpp"
#include "kernels/state/crossing.hpp"

namespace pendula::inline PENDULA_TARGET {

// Its triggers are the system's own, so kernels/typed/recording.cpp supplies them.
template <class Model>
struct Event : FinalState<Model> {
    static constexpr MeasureInfo info{.name = "event",
                                      .column = "event_s",
                                      .label = "Event time",
                                      .unit = "s",
                                      .wording = "event at",
                                      .description = "seconds until one of a typed system's [events]",
                                      .settings = "event",
                                      .default_t_max = "100",
                                      .default_palette = "ember",
                                      .kind = ValueKind::event_time,
                                      .tolerance = {.relative = 0.01},
                                      .step_factor = 0.3,
                                      .has_mirror = false,
                                      .allows_damping = true};
    static constexpr Hooks hooks{.events = true, .deep_zoom = true};
};

}  // namespace pendula::inline PENDULA_TARGET
