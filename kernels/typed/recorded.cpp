#include "kernels/typed/recorded.hpp"

namespace pendula::inline PENDULA_TARGET {
namespace {

template <class Number>
Direction<Number> direction_of(const Waves::Multiples& multiples, const Recorded::State<Number>& state) {
    Direction<Number> down{};  // the angle 0
    if constexpr (std::is_same_v<Number, Term>) {
        down.x = 1;
    } else {
        down.value.x = 1;
    }
    Direction<Number> sum = down;
    for (int i = 0; i < most_directions; ++i) {
        const Direction<Number>& part = state.at(i).arm.direction;
        for (int count = 0; count < std::abs(multiples.at(i)); ++count)
            sum = sum - (multiples.at(i) > 0 ? down - part : part);
    }
    return sum;
}

}  // namespace

Recorded::System::System(const Formulas& formulas, const Tape& watched)
    : turning(periodic_angles(watched, periodic_angles(formulas.slopes, formulas.angles))),
      waves(turning),
      slopes(waves.rewritten(formulas.slopes)),
      tangent_slopes(waves.rewritten(formulas.tangent_slopes)),
      watched(waves.rewritten(watched)) {}

template <class Number>
std::vector<Number> Recorded::evaluate(const Tape& in_waves, const State<Number>& state) const {
    return in_waves.run<Number>([&](const GraphNode& leaf) -> Number {
        const auto input = static_cast<int>(leaf.index);
        if (leaf.level != Level::state) return Number{Term::of(leaf)};
        if (input < Waves::first_input) return state.at(input == time_input ? clock : input).plain();
        const int place = input - Waves::first_input;
        const Direction<Number> wave = direction_of(system->waves.multiples[place / 2], state);
        return place % 2 == 0 ? cosine(wave) : sine(wave);
    });
}

template <class Number>
Recorded::Each<Number> Recorded::accelerations(const State<Number>& state) const {
    Each<Number> slopes{};
    const Tape& formulas = std::is_same_v<Number, Term> ? system->slopes : system->tangent_slopes;
    for (int i = 0; const Number& slope : evaluate(formulas, state)) slopes.at(i++) = unit * slope;
    for (int i = most_variables; const Term frequency : system->waves.frequencies)
        slopes.at(i++) = Number{unit * frequency};
    slopes.back() = Number{unit};
    return slopes;
}

template Terms Recorded::evaluate(const Tape&, const State<Term>&) const;
template std::vector<Dual<Term>> Recorded::evaluate(const Tape&, const State<Dual<Term>>&) const;
template Recorded::Each<Term> Recorded::accelerations(const State<Term>&) const;
template Recorded::Each<Dual<Term>> Recorded::accelerations(const State<Dual<Term>>&) const;

Recorded::State<Term> Recorded::Builder::start() const {
    State<Term> state;
    for (int i = 0; i < std::ssize(variables); ++i) {
        // The double nearest to a multiple of 90° stands for just that.
        const auto exact = [&](Term part) {
            return is_precise ? part : select(magnitude(part) < 1.2e-16 * magnitude(variables[i]), 0, part);
        };
        state.at(i) = {has_bit(system->turning, i) ? Form::turning : Form::plain,
                       true,
                       {{exact(cosine(variables[i])), exact(sine(variables[i]))}, variables[i]}};
    }
    for (std::size_t i = 0; i < system->waves.frequencies.size(); ++i)
        state.at(most_variables + i) = {Form::turning, false, {{1, 0}}};
    if (system->slopes.reads(Level::state, time_input) || system->watched.reads(Level::state, time_input))
        state.back().form = Form::plain;
    return state;
}

void set_start_and_tangent(Recorded::State<Dual<Term>>& state, const Recorded& /*model*/,
                           const Recorded::Builder& builder, const Coordinates& tangent) {
    for (int i = 0; const auto& [form, is_variable, arm] : builder.start()) {
        const Term change = is_variable ? tangent.at(i) : 0;
        state.at(i++) = {form, is_variable, with_tangent(arm, change, change)};
    }
}

}  // namespace pendula::inline PENDULA_TARGET
