#include "viewer/state/model_switch.hpp"

namespace pendula::viewer {

// A selected point means nothing on other axes, but its values do.
Recipe ModelSwitch::with_start_as_settings(const Recipe& recipe) {
    Recipe result = recipe.with_selected_start();
    result.unset("select");
    return result;
}

Recipe ModelSwitch::origin_of(const Recipe& current) const {
    Recipe now = with_start_as_settings(current);
    if (!switched_ || now.model().is_typed() || switched_->origin.model().is_typed()) return now;
    const Recipe& arrival = switched_->arrival;
    if (now.text("model") != arrival.text("model") || now.text("axes") != arrival.text("axes")) return now;

    Recipe origin = switched_->origin;
    for (const Parameter& each : parameters()) {
        if (now.text(each.name) == arrival.text(each.name)) continue;
        if (each.group == Group::window && now.text("axes") != origin.text("axes")) continue;
        now.is_set(each.name) ? origin.set(each.name, now.text(each.name)) : origin.unset(each.name);
    }
    return origin;
}

}  // namespace pendula::viewer
