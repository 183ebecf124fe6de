#include "host/tune/zoom/flow_spec.hpp"

#include <bit>

namespace pendula {
namespace {

// What rounding to doubles leaves out of an angle's cosine and sine.
SweptValue direction_remainder(const Precise& degrees) {
    const SweptValue high = degrees.direction();
    if (high.first == 0 || high.second == 0) return {0, 0};
    return {((degrees + 90).sine() - high.first).to_double(), (degrees.sine() - high.second).to_double()};
}

}  // namespace

FlowSpec make_flow_spec(const Recipe& recipe, const Job& job, const Setup& setup, const Demands& demands) {
    FlowSpec spec{.job = job,
                  .setup = {setup, std::bit_cast<Setup>(std::array<double, sizeof(Setup) / sizeof(double)>{})},
                  .unit = widest_step(demands) / 2};
    for (const Parameter& each : parameters()) {
        if (each.member != nullptr && recipe.has(each) && !recipe.is_auto(each.name))
            assign(spec, each, recipe.numbers(each.name)[0].precise());
    }
    const SweptValue perturb = direction_remainder(recipe.numbers("perturb")[0].precise());
    const SweptValue threshold = direction_remainder(recipe.numbers("threshold")[0].precise());
    spec.low_settings = {.cos_perturb = perturb.first,
                         .sin_perturb = perturb.second,
                         .cos_threshold = threshold.first,
                         .sin_threshold = threshold.second};
    return spec;
}

Pace pace_of(const FlowSpec& spec, const Demands& demands) {
    return {.stride = 8, .typical_rate = demands.scales.fastest_rate / 4 * spec.unit};
}

void assign(FlowSpec& spec, const Parameter& parameter, const Precise& value) {
    assign(spec.setup.high, parameter, value);
    const std::vector low{parameter.kind == Kind::angle ? direction_remainder(value)
                                                        : swept_value(parameter, value - value.to_double())};
    assign(spec.setup.low, sweep_over(parameter, low), 0);
}

}  // namespace pendula
