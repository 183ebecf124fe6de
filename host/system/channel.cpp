#include "host/system/channel.hpp"

#include <cmath>
#include <numbers>
#include <ranges>

namespace pendula {

double Channel::distance(double a, double b) const {
    return std::fabs(is_cyclic() ? std::remainder(a - b, 2 * std::numbers::pi) : a - b);
}

std::vector<Channel> channels_of(const ModelEntry& model, const MeasureEntry& measure) {
    if (measure.kind != ValueKind::state) {
        const Scaling scaling = measure.kind == ValueKind::rate ? Scaling::linear : Scaling::log;
        return {
            {std::string(measure.column), std::string(measure.label), measure.unit, scaling, false, measure.tolerance}};
    }
    // A rate may be off by as many rad/s as an angle by radians, for 1 m on Earth, where √(g/l) is 3.13 /s.
    const Tolerance of_rates{.absolute = measure.tolerance.absolute / 3.13};
    std::vector<Channel> channels;
    channels.reserve(model.variables.size());
    for (const Variable& each : model.variables) {
        channels.push_back({each.column, "Final " + each.symbol, each.unit,
                            each.is_cyclic ? Scaling::cyclic : Scaling::linear, each.is_odd,
                            each.is_angle ? measure.tolerance : of_rates, each.is_angle});
    }
    return channels;
}

std::vector<std::string> columns_of(const std::vector<Channel>& channels) {
    return channels | std::views::transform(&Channel::column) | std::ranges::to<std::vector>();
}

}  // namespace pendula
