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

FlowSpec make_flow_spec(const Settings& settings, const Job& job, const Setup& setup,
                        const Requirements& requirements) {
    FlowSpec spec{
        .job = job, .setup = {setup, {}}, .unit = widest_step(requirements) / 2, .sizes = settings.motion.sizes};
    for (const auto& [row, value, typed] : settings.quantities) {
        if (value) assign(spec, *row, *value);
    }
    const CosineAndSine perturb = direction_remainder(settings.perturb);
    const CosineAndSine threshold = direction_remainder(settings.threshold);
    spec.low_settings = {.cos_perturb = perturb.cos,
                         .sin_perturb = perturb.sin,
                         .cos_threshold = threshold.cos,
                         .sin_threshold = threshold.sin};
    return spec;
}

FlowSpec flow_spec_at(const Draft& draft, const Precise& x, const Precise& y) {
    FlowSpec spec = make_flow_spec(draft.settings, draft.job, draft.setup, draft.requirements());
    assign(spec, *draft.window.x.parameter, x);
    assign(spec, *draft.window.y.parameter, y);
    return spec;
}

Pace pace_of(const FlowSpec& spec, const Requirements& requirements) {
    return {.stride = 8, .typical_rate = requirements.scales.fastest_rate / 4 * spec.unit};
}

void assign(FlowSpec& spec, const Parameter& parameter, const Precise& value) {
    assign(spec.setup.high, parameter, value);
    if (parameter.is_direction()) {
        const auto [cos, sin] = direction_remainder(value);
        spec.setup.low[parameter.slot] = cos;
        spec.setup.low[slot::sine_of(parameter.slot)] = sin;
    } else {
        spec.setup.low[parameter.slot] = (held_value(parameter, value) - spec.setup.high[parameter.slot]).to_double();
    }
}

}  // namespace pendula
