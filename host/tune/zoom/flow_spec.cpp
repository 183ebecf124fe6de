#include "host/tune/zoom/flow_spec.hpp"

namespace pendula {
namespace {

// What rounding to doubles leaves out of an angle's cosine and sine.
CosineAndSine direction_remainder(const Precise& degrees) {
    const CosineAndSine high = degrees.direction();
    if (high.cos == 0 || high.sin == 0) return {0, 0};
    return {((degrees + 90).sine() - high.cos).to_double(), (degrees.sine() - high.sin).to_double()};
}

}  // namespace

FlowSpec make_flow_spec(const Recipe& recipe, const Job& job, const Setup& setup, const Requirements& requirements) {
    FlowSpec spec{.job = job, .setup = {setup, {}}, .unit = widest_step(requirements) / 2};
    for (const Parameter& each : quantities_of(recipe.model())) {
        if (!recipe.is_auto(each.name)) assign(spec, each, recipe.numbers(each.name)[0].precise());
    }
    const CosineAndSine perturb = direction_remainder(recipe.numbers("perturb")[0].precise());
    const CosineAndSine threshold = direction_remainder(recipe.numbers("threshold")[0].precise());
    spec.low_settings = {.cos_perturb = perturb.cos,
                         .sin_perturb = perturb.sin,
                         .cos_threshold = threshold.cos,
                         .sin_threshold = threshold.sin};
    return spec;
}

Pace pace_of(const FlowSpec& spec, const Requirements& requirements) {
    return {.stride = 8, .typical_rate = requirements.scales.fastest_rate / 4 * spec.unit};
}

void assign(FlowSpec& spec, const Parameter& parameter, const Precise& value) {
    assign(spec.setup.high, parameter, value);
    if (parameter.kind == Kind::angle) {
        const auto [cos, sin] = direction_remainder(value);
        spec.setup.low[parameter.slot] = cos;
        spec.setup.low[slot::sine_of(parameter.slot)] = sin;
    } else {
        assign(spec.setup.low, parameter, value - value.to_double());
    }
}

}  // namespace pendula
