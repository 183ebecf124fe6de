// A typed system's lane between its steps. Generated code seeds and steps it; the rest is `Lane` and the measures, on a
// view of the lane's rows. This runs on the host and on a device.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>

#include "kernels/measures/energy_error.hpp"
#include "kernels/measures/event.hpp"
#include "kernels/measures/lane.hpp"
#include "kernels/measures/lyapunov.hpp"
#include "kernels/typed/shape.hpp"

namespace pendula::inline PENDULA_TARGET {

// One lane's column of a block.
template <class Real>
struct Rows {
    Real* first;
    std::size_t stride;
    const Shape* shape;

    HOST_DEVICE Real& operator[](int row) const { return first[row * stride]; }

    HOST_DEVICE Arm<Real> trigger(int index) const {
        const int row = shape->first_reading() + 3 * index;
        return {{(*this)[row], (*this)[row + 1]}, (*this)[row + 2]};
    }

    // Those that turn lie in [−π, π].
    HOST_DEVICE void get_variables(double* variables) const {
        for (int i = 0; i < shape->variables; ++i) {
            const int row = shape->row_of(i);
            variables[i] = shape->turns(i) ? arc_tangent((*this)[row + 1], (*this)[row]) : (*this)[row];
        }
    }
};

template <class Real, class Visitor>
HOST_DEVICE void for_each_number(Rows<Real>& rows, const Visitor& visit) {
    const int values = rows.shape->pendulums * rows.shape->values;
    for (int row = 0; row < values; ++row) visit(rows[row], Role::plain);
    for (int row = values; row < values + rows.shape->changes; ++row) visit(rows[row], Role::plain_change);
}

// What the measures take for a model.
template <class RealType>
struct Generated {
    using Real = RealType;
    template <class Number>
    using State = Rows<Real>;

    struct Energy {
        HOST_DEVICE void rescale_time(Real /*ratio*/) {}
    };

    Rows<Real> fixed;

    HOST_DEVICE Status fate() const { return static_cast<Status>(static_cast<int>(fixed[fate_row])); }
    HOST_DEVICE void rescale_time(Real ratio) { fixed[unit_row] *= ratio; }

    HOST_DEVICE void set_clock(Rows<Real>& rows, double time) const {
        const Shape& shape = *rows.shape;
        for (int pendulum = 1; shape.has_clock && pendulum <= shape.pendulums; ++pendulum)
            rows[pendulum * shape.values - 1] = Real(time);
    }
};

// Any typed system may come to rest.
template <class Real>
inline constexpr bool is_damped<Generated<Real>> = true;

template <class Real>
HOST_DEVICE bool all_sound(const Generated<Real>& /*model*/, const Rows<Real>& rows) {
    const Shape& shape = *rows.shape;
    bool sound = true;
    for (int pendulum = 0; pendulum < shape.pendulums; ++pendulum) {
        for (int i = 0; i < shape.variables; ++i) {
            const int row = shape.row_of(i, pendulum);
            sound =
                sound && (shape.turns(i) ? is_sound(Arm<Real>{{rows[row], rows[row + 1]}, 0}, Real(normaliser_for(1.0)))
                                         : magnitude(rows[row]) <= std::numeric_limits<Real>::max());
        }
    }
    return sound;
}

// Generated code has taken the side step, and its reading is the factor by which the tangent's squared length grew.
template <class Real>
HOST_DEVICE double log_norm_after(Lyapunov<Generated<Real>> measure, double /*share*/, double /*dt*/,
                                  typename Lyapunov<Generated<Real>>::State state,
                                  const typename Lyapunov<Generated<Real>>::Auxiliary& aux) {
    const double growth = state.arms[state.arms.shape->first_reading()];
    return is_normal(growth) ? measure.log_norm(state, aux, 1) + logarithm(growth) / 2 : not_a_number;
}

// Flips, events and divergence differ only in their triggers.
template <class Model>
struct FirstTrigger {
    using Real = Model::Real;
    using Result = BasicOutcome<1>;
    static constexpr Hooks hooks{.events = true, .deep_zoom = true};

    struct State {
        Rows<Real> arms;
    };
    struct Auxiliary {};

    Model model;

    HOST_DEVICE Real locate(const State& before, const State& after, const Task& /*task*/) const {
        const Shape& shape = *after.arms.shape;
        Real first = no_crossing;
        for (int i = 0; i < shape.readings / 3; ++i) {
            const Arm<Real> from = before.arms.trigger(i), to = after.arms.trigger(i);
            const Real sum = sine(from.direction) + sine(to.direction);  // NaN outside a function's domain
            if (std::isnan(sum) || (shape.is_one_way && sine(from.direction) <= 0)) continue;
            const Real crossing = top_crossing(from, to);
            if (crossing < first) first = crossing;
        }
        return first;
    }

    HOST_DEVICE Result result(const State& /*state*/, const Auxiliary& /*aux*/, const Task& /*task*/) const {
        return {model.fate() == Status::ok ? Status::not_by_t_max : model.fate()};
    }
};

template <class Model>
struct FinalVariables {
    using Real = Model::Real;
    using Result = Outcome;
    using State = FirstTrigger<Model>::State;
    static constexpr Hooks hooks{.deep_zoom = true};

    struct Auxiliary {};

    Model model;

    HOST_DEVICE Result result(const State& state, const Auxiliary& /*aux*/, const Task& /*task*/) const {
        const Shape& shape = *state.arms.shape;
        Result result;
        state.arms.get_variables(result.values.data());
        for (int i = 0; i < shape.variables; ++i) result.values[i] = canonical(Real(result.values[i]), shape.turns(i));
        return result;
    }
};

// Points a lane at its rows, wherever they now are.
template <class Measure, class Real>
HOST_DEVICE void bind(Lane<Measure>& lane, const Rows<Real>& state, const Rows<Real>& fixed) {
    lane.measure.model.fixed = fixed;
    lane.state.arms = state;
    if constexpr (std::is_same_v<Measure, EnergyError<Generated<Real>>>)
        lane.state.largest_drift = state[state.shape->numbers() - 1];
}

// As `Lane::start`, for one that is bound to rows that have been seeded.
template <class Measure>
HOST_DEVICE std::optional<typename Measure::Result> start_seeded(Lane<Measure>& lane, double across, double up,
                                                                 const Prefix& prefix, const Job& job) {
    using Result = Measure::Result;
    lane.schedule = job.schedule;
    lane.step = prefix.steps;
    lane.aux = {};
    const Status fate = lane.measure.model.fate();
    if (fate == Status::cannot_exist || (fate == Status::cannot_flip && job.settings.energy_skip)) return Result{fate};

    const Shape& shape = *lane.state.arms.shape;
    for (int i = 0; !shape.is_one_way && prefix.steps == 0 && i < shape.readings / 3; ++i) {
        const auto [x, y] = lane.state.arms.trigger(i).direction;
        if (y == 0 && x < 0) return Result{Status::ok, {0}};
    }
    return lane.set_off(across, up, prefix, job);
}

// Calls the visitor with a `std::type_identity` of the measure that serves this kind.
template <class Real, class Visitor>
void visit_generated(ValueKind kind, const Visitor& visitor) {
    if (kind == ValueKind::event_time) visitor(std::type_identity<FirstTrigger<Generated<Real>>>{});
    if (kind == ValueKind::rate) visitor(std::type_identity<Lyapunov<Generated<Real>>>{});
    if (kind == ValueKind::step_error) visitor(std::type_identity<EnergyError<Generated<Real>>>{});
    if (kind == ValueKind::state) visitor(std::type_identity<FinalVariables<Generated<Real>>>{});
}

template <class Visitor>
void visit_generated(ValueKind kind, Precision precision, const Visitor& visitor) {
    precision == Precision::f32 ? visit_generated<float>(kind, visitor) : visit_generated<double>(kind, visitor);
}

}  // namespace pendula::inline PENDULA_TARGET
