#include "kernels/single/flow.hpp"

#include <cmath>

#include "kernels/dispatch.hpp"
#include "kernels/single/chart.hpp"
#include "kernels/state/slope.hpp"

namespace pendula {
namespace {

template <class Number>
BasicSetup<Number> joined(const InTwoParts<Setup>& setup) {
    BasicSetup<Number> sums;
    for (int slot = 0; slot < slot_count; ++slot) sums[slot] = Number(setup.high[slot]) + setup.low[slot];
    return sums;
}

template <class Number>
BasicMeasureSettings<Number> joined(const MeasureSettings& high, const MeasureSettings& low) {
    return {.watched = high.watched,
            .tangent = high.tangent,
            .cos_perturb = Number(high.cos_perturb) + low.cos_perturb,
            .sin_perturb = Number(high.sin_perturb) + low.sin_perturb,
            .cos_threshold = Number(high.cos_threshold) + low.cos_threshold,
            .sin_threshold = Number(high.sin_threshold) + low.sin_threshold};
}

template <class Measure, class Number = Measure::Real>
class MeasureFlow final : public Flow<Number> {
  public:
    explicit MeasureFlow(const FlowSpec& spec)
        : settings_(joined<Number>(spec.job.settings, spec.low_settings)), unit_(spec.unit) {
        const BasicSetup<Number> setup = joined<Number>(spec.setup);
        State state;
        measure_.place(state, typename decltype(measure_.model)::template Builder<Number>(setup, unit_), settings_);
        for_each_listed(state, [&](Number& number, Role role) {
            this->start.push_back(number);
            this->roles.push_back(role);
        });

        for_each_pendulum(state, [&](auto& arms) {
            for (std::size_t i = 0; i < arms.size(); ++i) {
                const double radius = 1 / std::sqrt(inverse_square_radius(double(measure_.model.normaliser(i))));
                for_each_number(arms[i], [&](Number& number, Role) { number = radius; });
            }
        });
        for_each_listed(state, [&](Number& radius, Role) { this->radii.push_back(double(radius)); });
        if constexpr (has_triggers) this->trigger_count = Measure::trigger_count;
    }

    void slope(const Number* numbers, Number* slope) const override {
        State state = state_of(numbers);
        for_each_pendulum(state, [&](auto& arms) { replace_by_slope(measure_.model, arms); });
        for_each_listed(state, [&](Number& number, Role) { *slope++ = number; });
    }

    Arm<Number> trigger([[maybe_unused]] const Number* numbers, [[maybe_unused]] int index) const override {
        if constexpr (has_triggers) return Measure::trigger(state_of(numbers), index, settings_);
        return {};
    }

    Coordinates coordinates(const Number* numbers, const Coordinates& near) const override {
        return variables_of<decltype(measure_.model)>(state_of(numbers).arms, near, unit_);
    }

  private:
    using State = Measure::State;
    static constexpr bool has_triggers = Measure::hooks.events;

    static State state_of(const Number* numbers) {
        State state;
        for_each_listed(state, [&](Number& number, Role) { number = *numbers++; });
        return state;
    }

    Measure measure_{};
    BasicMeasureSettings<Number> settings_;
    double unit_;
};

}  // namespace

template <class Number>
std::unique_ptr<Flow<Number>> make_flow(const FlowSpec& spec) {
    if (spec.job.typed != nullptr) return make_typed_flow<Number>(spec);
    std::unique_ptr<Flow<Number>> flow;
    const auto make = [&]<class Kernel>(Kernel) {
        flow = std::make_unique<MeasureFlow<typename Kernel::template On<Number>>>(spec);
    };
    Kernels::visit(spec.job.model, [&]<class Entry>(Entry) { visit_measure<GeneralModel<Entry>>(spec.job, make); });
    return flow;
}

template std::unique_ptr<Flow<Double>> make_flow(const FlowSpec&);
template std::unique_ptr<Flow<DoubleDouble>> make_flow(const FlowSpec&);

}  // namespace pendula
