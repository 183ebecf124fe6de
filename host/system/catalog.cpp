#include "host/system/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/base/text.hpp"
#include "host/system/system.hpp"
#include "kernels/cpu/target.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/single/typed_dynamics.hpp"

namespace pendula {
namespace {

std::vector<Variable> variables_in(Layout layout) {
    struct Stem {
        std::string_view name, symbol, help;
    };
    constexpr std::array stems{Stem{"theta", "θ{}", "{} angle from straight down, counter-clockwise"},
                               Stem{"omega", "ω{}", "{} angular velocity"},
                               Stem{"phi", "φ{}", "spherical: {} angle out of the plane"},
                               Stem{"phidot", "φ{}′", "spherical: rate of the {} phi"}};
    std::vector<Variable> variables;
    for (int slot = 0; slot < layout.variable_count(); ++slot) {
        const Stem& stem = stems.at(slot / layout.arms);
        const int number = slot % layout.arms + 1;
        const std::string name = fmt::format("{}{}", stem.name, number);
        const std::string arm = number == 1 ? "inner" : number == 2 ? "outer" : fmt::format("arm {}'s", number);
        variables.push_back({name, fmt::format(fmt::runtime(stem.symbol), subscript(number)),
                             name + (layout.is_angle(slot) ? "_rad" : "_rad_s"),
                             fmt::format(fmt::runtime(stem.help), arm), layout.is_angle(slot), slot < 2 * layout.arms,
                             layout.is_angle(slot) ? "°" : "rad/s", layout.is_angle(slot)});
    }
    return variables;
}

// For a model without a step rule: they bound nothing.
ModelScales unknown_scales(const Setup& /*setup*/) {
    return {.fastest_rate = 0, .conditioning = 1, .energy = 1, .potential_range = 1, .fits_f32 = true};
}

}  // namespace

const std::vector<ModelEntry>& models() {
    static const auto entries = [] {
        std::vector<ModelEntry> list;
        Kernels::for_each([&]<class Entry>(int index, Entry) {
            using Model = Entry::template On<double>;
            std::vector<int> offered;
            Measures::for_each([&]<class Measure>(int measure, Measure) {
                if (Entry::template offers<Measure>) offered.push_back(measure);
            });
            auto* scales = &unknown_scales;
            if constexpr (Model::traits.has_step_rule) scales = &Model::scales;
            for (int variant = 0; const ModelInfo& info : Model::variants)
                list.push_back({info, Model::layout(), Model::traits, index, variant++, variables_in(Model::layout()),
                                offered, scales});
        });
        return list;
    }();
    return entries;
}

const std::vector<MeasureEntry>& measures() {
    static const auto entries = [] {
        std::vector<MeasureEntry> list;
        Measures::for_each([&]<class Measure>(int index, Measure) {
            list.push_back({AnyMeasure<Measure>::info, index, AnyMeasure<Measure>::hooks});
        });
        return list;
    }();
    return entries;
}

bool ModelEntry::has_barrier() const {
    return is_typed() ? !equations->spare_energies.outputs.empty() : keeps_energy;
}

bool ModelEntry::offers(const MeasureEntry& measure) const {
    return std::ranges::contains(offered, measure.index);
}

const MeasureEntry& ModelEntry::usual_measure() const {
    if (is_typed() && !system->measure.empty()) return *find_named(measures(), system->measure);
    return measures().at(offered.front());
}

double ModelEntry::length_to(int arm, const Setup& setup) const {
    double length = 0;
    for (; arm != own_pivot; arm = links[arm].from) length += setup[links[arm].length];
    return length;
}

std::unique_ptr<Dynamics> ModelEntry::dynamics(const Setup& setup) const {
    const CpuTarget& target = cpu_targets().front();
    return is_typed() ? typed_dynamics(*equations, setup, target.set) : target.dynamics(index, setup);
}

Setup ModelEntry::in_units(Setup setup, double length, double mass, double time) const {
    const auto convert = [&](int slot, Dimension powers) {
        setup[slot] /= std::pow(length, powers.length) * std::pow(mass, powers.mass) / std::pow(time, -powers.time);
    };
    for (int slot = 0; slot < variable_count(); ++slot) convert(slot, {.time = is_angle(slot) ? 0 : -1});
    for (const Quantity& each : parameters) {
        if (each.default_text != "auto" || setup[each.slot] != automatic_value) convert(each.slot, each.dimension);
    }
    return setup;
}

void check_is_built_in(const ModelEntry& model, std::string_view what) {
    if (model.is_typed()) throw InputError("{} needs a built-in @model, and {} is a typed system", what, model.name);
}

bool lists(std::string_view names, std::string_view name) {
    return std::ranges::contains(split(names, ' '), name);
}

}  // namespace pendula
