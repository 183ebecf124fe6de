// A typed system as a `Flow`: its measure's recording, evaluated in doubles or in double-doubles.
#include <cmath>

#include "kernels/graph/interpreter.hpp"
#include "kernels/single/chart.hpp"
#include "kernels/single/flow.hpp"
#include "kernels/typed/generated.hpp"
#include "kernels/typed/recording.hpp"

namespace pendula {
namespace {

// Formulas of a state alone. Any thread may call them.
template <class Number>
class StateFunction;

template <>
class StateFunction<DoubleDouble> {
  public:
    StateFunction() = default;
    explicit StateFunction(const Terms& formulas) : tape_(formulas) {}

    void operator()(const DoubleDouble* state, DoubleDouble* results) const {
        const auto leaf = [&](const GraphNode& node) {
            return node.op == Op::input ? state[node.index].value : node.value;
        };
        std::ranges::transform(tape_.run<dd_real>(leaf), results, DoubleDouble::of);
    }

  private:
    Tape tape_;
};

template <>
class StateFunction<Double> {
  public:
    StateFunction() = default;
    explicit StateFunction(const Terms& formulas) : program_(Tape(formulas), Precision::f64) {}

    void operator()(const Double* state, Double* results) const {
        Interpreter<double>{program_}(&state->value, nullptr, &results->value);
    }

  private:
    Program program_;
};

template <class Number>
class TypedFlow final : public Flow<Number> {
  public:
    explicit TypedFlow(const FlowSpec& spec) {
        const Graph graph;
        const Recording recording(*spec.job.typed, spec.job, true);
        const auto at_setup = [&](const Terms& formulas) {
            return Tape(at_unit(formulas, spec.unit)).terms([&](Term input) {
                const auto slot = static_cast<int>(input.node().index);
                return input.level() == Level::setup ? Term(dd_real(spec.setup.high[slot]) + spec.setup.low[slot])
                                                     : input;
            });
        };
        shape_ = recording.shape;
        for (const Term each : at_setup(recording.start))
            this->start.push_back(Number(each.constant()->x[0]) + each.constant()->x[1]);
        slope_ = StateFunction<Number>(at_setup(recording.slope));
        describe_numbers(spec);
        if (shape_.kind != ValueKind::event_time) return;

        Terms readings = at_setup(recording.readings);
        if (shape_.is_one_way) scale_levels(readings);
        triggers_ = StateFunction<Number>(readings);
        this->trigger_count = shape_.readings / 3;
        this->is_one_way = shape_.is_one_way;
    }

    void slope(const Number* state, Number* slope) const override { slope_(state, slope); }

    Arm<Number> trigger(const Number* state, int index) const override {
        std::vector<Number> readings(shape_.readings);
        triggers_(state, readings.data());
        return {{readings[3 * index], readings[3 * index + 1]}, readings[3 * index + 2]};
    }

    Coordinates coordinates(const Number* state, const Coordinates& near) const override {
        std::vector<double> numbers(shape_.values);
        std::transform(state, state + shape_.values, numbers.begin(), [](const Number& x) { return double(x); });
        Coordinates at{};
        Rows<double>{numbers.data(), 1, &shape_}.get_variables(at.data());
        for (int i = 0; i < shape_.variables; ++i)
            at.at(i) = shape_.turns(i) ? unwrapped(at.at(i), near.at(i)) : at.at(i);
        return at;
    }

  private:
    void describe_numbers(const FlowSpec& spec) {
        this->roles.assign(shape_.pendulums * shape_.values, Role::plain);
        this->roles.resize(shape_.numbers(), Role::plain_change);
        this->radii.assign(shape_.numbers(), 1);
        for (int pendulum = 0; pendulum < shape_.pendulums; ++pendulum) {
            for (int i = 0; i < shape_.variables; ++i)
                this->radii[shape_.row_of(i, pendulum)] = shape_.turns(i) ? 1 : spec.sizes.at(i);
            if (shape_.has_clock) this->radii[(pendulum + 1) * shape_.values - 1] = spec.job.schedule.t_max;
        }
    }

    // Makes each level like an angle: it changes by about 1 when the variables change by their sizes.
    void scale_levels(Terms& readings) const {
        Terms sizes(std::from_range, this->radii);
        for (std::size_t i = 0; i < readings.size(); i += 3) {
            const auto level_at = [&](const Terms& numbers) {
                return *at_numbers({readings[i + 1]}, numbers)[0].constant();
            };
            dd_real change = 0.0;
            for (std::size_t row = 0; row < sizes.size(); ++row) {
                Terms moved = sizes;
                moved[row] = 0.5 * moved[row];
                change += 2 * abs(level_at(moved) - level_at(sizes));
            }
            const Term scale(change > 0 && change.isfinite() ? 1 / change : dd_real(1.0));
            readings[i + 1] = scale * readings[i + 1];
            readings[i + 2] = scale * readings[i + 2];
        }
    }

    Shape shape_{};
    StateFunction<Number> slope_, triggers_;
};

}  // namespace

template <class Number>
std::unique_ptr<Flow<Number>> make_typed_flow(const FlowSpec& spec) {
    return std::make_unique<TypedFlow<Number>>(spec);
}

template std::unique_ptr<Flow<Double>> make_typed_flow(const FlowSpec&);
template std::unique_ptr<Flow<DoubleDouble>> make_typed_flow(const FlowSpec&);

}  // namespace pendula
