// A typed system as a model on terms. RK4, the tangents and the measures run on it as they do on a built-in model, and
// so write themselves out as formulas.
#pragma once

#include <array>

#include "kernels/graph/derivative.hpp"
#include "kernels/interface/info.hpp"
#include "kernels/state/parting.hpp"
#include "kernels/state/tangent.hpp"
#include "kernels/typed/waves.hpp"

namespace pendula::inline PENDULA_TARGET {

enum class Form : std::uint8_t { absent, plain, turning };

// One variable, a drive's phase, or time. It is stepped in both forms at once, as an arm: as the arm's direction, and
// as a plain number in the place of the arm's rate. Nothing uses the other form, so that never reaches a tape.
template <class Number>
struct Coordinate {
    Form form = Form::absent;
    bool is_variable = false;  // only those have a tangent
    Arm<Number> arm{};

    Number& plain() { return arm.rate; }
    const Number& plain() const { return arm.rate; }
    Arm<Number> turning_by(const Number& slope) const { return {arm.direction, slope}; }
    Coordinate with(const Arm<Number>& other) const { return {form, is_variable, other}; }
};

// The pieces of RK4. A slope is the change over half a step.
template <int HalfSteps, class Number>
[[gnu::noinline]] Coordinate<Number> advanced(const Coordinate<Number>& base, const Coordinate<Number>& stage,
                                              const Number& slope) {
    return stage.with(advanced<HalfSteps>(base.arm, stage.turning_by(slope), slope));
}

template <class Number>
[[gnu::noinline]] Coordinate<Number> open_sum(const Coordinate<Number>& first, const Coordinate<Number>& second,
                                              const Coordinate<Number>& third, const Number& slope1,
                                              const Number& slope2) {
    return first.with(open_sum(first.turning_by(slope1), second.turning_by(slope2), third.arm, slope1, slope2));
}

template <class Number>
[[gnu::noinline]] Coordinate<Number> close_sum(const Coordinate<Number>& start, const Coordinate<Number>& sum,
                                               Term normaliser) {
    return start.with(close_sum(start.arm, sum.arm, normaliser));
}

template <class Number, class Visitor>
[[gnu::noinline]] void for_each_number(Coordinate<Number>& coordinate, const Visitor& visit) {
    for_each_number(coordinate.arm, [&](Term& number, Role role) {
        if (coordinate.form != (is_rate(role) ? Form::plain : Form::turning)) return;
        if (!is_change(role) || coordinate.is_variable)
            visit(number, is_change(role) ? Role::plain_change : Role::plain);
    });
}

// Twins are watched through their triggers alone.
template <>
struct Parting<Coordinate<Term>> {};

struct Recorded {
    using Real = Term;

    static constexpr int clock = most_directions;  // the last coordinate
    template <class Number>
    using Each = std::array<Number, clock + 1>;
    template <class Number>
    using State = Each<Coordinate<Number>>;

    static constexpr Layout layout() { return {.arms = 0}; }
    static constexpr Traits traits{};

    // The system in waves. `watched` are the formulas that a measure needs besides the slopes.
    struct System {
        System(const Formulas& formulas, const Tape& watched);

        std::uint32_t turning;
        Waves waves;
        Tape slopes, tangent_slopes, watched;
    };

    const System* system;
    Term unit = Term::input(Level::lane, 0);  // of time: half a step, in seconds

    // For `Term` and `Dual<Term>`, as is the next.
    template <class Number>
    std::vector<Number> evaluate(const Tape& in_waves, const State<Number>& state) const;

    template <class Number>
    Each<Number> accelerations(const State<Number>& state) const;

    Term normaliser(std::size_t /*coordinate*/) const { return normaliser_for(1.0); }

    // The first watched formula, in some unit.
    struct Energy {
        const System* system;
        Term unit;

        Term operator()(const State<Term>& state) const {
            return Recorded{system}.evaluate(system->watched, state)[0] / unit;
        }
    };

    struct Builder {
        const System* system;
        Terms variables;  // at the start
        Term size;        // of the invariant
        bool is_precise;  // to 32 digits

        Recorded model() const { return {system}; }
        State<Term> start() const;
        Term potential_range() const { return size; }
        Energy energy(Term unit) const { return {system, unit}; }
    };
};

void set_start_and_tangent(Recorded::State<Dual<Term>>& state, const Recorded& model, const Recorded::Builder& builder,
                           const Coordinates& tangent);

}  // namespace pendula::inline PENDULA_TARGET
