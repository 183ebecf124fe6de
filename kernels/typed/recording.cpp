#include "kernels/typed/recording.hpp"

#include <bit>

#include "kernels/kernel_list.hpp"
#include "kernels/measures/lane.hpp"
#include "kernels/state/slope.hpp"
#include "kernels/typed/recorded.hpp"

namespace pendula {
namespace {

Tape chosen_formulas(const Tape& all, std::uint32_t watched, std::size_t most) {
    Terms chosen;
    for (int i = 0; const Term each : all.terms()) {
        if (has_bit(watched, i++) && chosen.size() < most) chosen.push_back(each);
    }
    return Tape(chosen);
}

// What a measure needs besides the slopes.
Tape watched_formulas(const Formulas& formulas, const Job& job) {
    if (job.measure == measure_index<Event>()) return chosen_formulas(formulas.events, job.settings.watched, ~0UZ);
    return chosen_formulas(formulas.invariants, job.settings.watched,
                           job.measure == measure_index<EnergyError>() ? 1 : 0);
}

class Recorder {
  public:
    Recorder(Recording& recording, const Formulas& formulas, const Job& job, bool is_precise)
        : recording_(recording),
          formulas_(formulas),
          task_{job.schedule, job.settings},
          system_(formulas, watched_formulas(formulas, job)),
          builder_{.system = &system_, .is_precise = is_precise} {
        for (int i = 0; i < formulas.variable_count(); ++i) builder_.variables.push_back(parameter_term(i));
        recording.shape = {.variables = formulas.variable_count(),
                           .turning = system_.turning,
                           .has_clock = builder_.start().back().form == Form::plain};
        Term exists = 1;
        for (const Term each : model_.evaluate(system_.slopes, builder_.start()))
            exists = exists & (magnitude(each) < 1e300);
        recording.fate = select(0 < exists, fate_by_energy(job), std::to_underlying(Status::cannot_exist));
    }

    void flip() {
        Flip<Recorded> measure;
        const auto state = record_placed(measure);
        const Angles angles{arms_of(state.arms)};
        for (std::size_t i = 0; i < angles.arms.size(); ++i) {
            if (has_bit(task_.settings.watched, i)) add_trigger(Flip<Recorded>::trigger(angles, i, task_.settings));
        }
    }

    void event() {
        Event<Recorded> measure;
        const auto state = record_placed(measure);
        for (const Dual<Term>& level : model_.evaluate(system_.watched, moving(state.arms))) add_level(level);
    }

    // Without angles, the gap is the distance between the two states.
    void divergence() {
        Recorded::Builder moved = builder_;
        Term& first = moved.variables.at(formulas_.angles == 0 ? 0 : std::countr_zero(formulas_.angles));
        first = first + task_.settings.perturb;
        recording_.shape.pendulums = 2;
        const auto state = record(Divergence<Recorded>{model_}, {builder_.start(), moved.start()});

        const Angles angles{arms_of(state.arms), arms_of(state.twin)};
        for (std::size_t i = 0; i < 2 * angles.arms.size(); ++i)
            add_trigger(Divergence<Recorded>::trigger(angles, i, task_.settings));
        if (formulas_.angles != 0) return;
        const auto own = moving(state.arms), twin = moving(state.twin);
        Dual<Term> level{-1};
        for (int i = 0; i < formulas_.variable_count(); ++i)
            level = level + square(Term(1 / task_.settings.threshold) * (twin.at(i).plain() - own.at(i).plain()));
        add_level(level);
    }

    void lyapunov() {
        Lyapunov<Recorded> measure;
        Shape& shape = recording_.shape;
        shape.changes = shape.variables;
        record_placed(measure);
        if (task_.settings.transient == 0) return;

        // The tangent is scaled first, since its squares may overflow.
        const Terms later = at_unit(recording_.next, model_.unit * parameter_term(side_step_input));
        Term size, before, after;
        for (int row = shape.values; row < shape.numbers(); ++row) size = size + magnitude(variable_term(row));
        for (int row = shape.values; row < shape.numbers(); ++row) {
            before = before + square(variable_term(row) / size);
            after = after + square(later[row] / size);
        }
        recording_.readings = {after / before};
    }

    void energy_error() {
        const Term size = at_start(chosen_formulas(formulas_.invariant_sizes, task_.settings.watched, 1)).at(0);
        builder_.size = select(0 < size, size, 1);
        EnergyError<Recorded> measure;
        EnergyError<Recorded>::State state;
        EnergyError<Recorded>::Auxiliary aux;
        measure.start(state, aux, builder_, task_);
        record(measure, state);
    }

    void final_state() {
        FinalState<Recorded> measure;
        record_placed(measure);
    }

  private:
    // As the measures' triggers take them.
    struct Angles {
        std::vector<Arm<Term>> arms, twin;
    };

    template <class State, class Visitor>
    static void for_each_row(State& state, const Visitor& visit) {
        for_each_listed(state, [&](Term& number, Role) { visit(number); });
        if constexpr (requires { state.largest_drift; }) visit(state.largest_drift);
    }

    template <class State>
    static Terms listed(State state) {
        Terms numbers;
        for_each_row(state, [&](Term number) { numbers.push_back(number); });
        return numbers;
    }

    // Returns the state that stands for any: its numbers are inputs.
    template <class Measure>
    Measure::State record(const Measure& measure, Measure::State state) {
        Shape& shape = recording_.shape;
        shape.kind = Measure::info.kind;
        recording_.start = listed(state);
        shape.values = (static_cast<int>(recording_.start.size()) - shape.numbers()) / shape.pendulums;

        int row = 0;
        for_each_row(state, [&](Term& number) { number = variable_term(row++); });
        recording_.next = listed(measure.step(state));

        auto slope = state;
        for_each_pendulum(slope, [&](auto& arms) { replace_by_slope(model_, arms); });
        recording_.slope = listed(slope);
        return state;
    }

    template <class Measure>
    Measure::State record_placed(Measure& measure) {
        typename Measure::State state;
        measure.place(state, builder_, task_.settings);
        return record(measure, state);
    }

    std::vector<Arm<Term>> arms_of(const Recorded::State<Term>& state) const {
        const auto slopes = model_.accelerations(state);
        std::vector<Arm<Term>> arms;
        for (int i = 0; i < formulas_.variable_count(); ++i) {
            const Coordinate<Term>& angle = state.at(i);
            if (!has_bit(formulas_.angles, i)) continue;
            arms.push_back(angle.turning_by(slopes.at(i)));
            if (angle.form == Form::plain) arms.back().direction = {cosine(angle.plain()), sine(angle.plain())};
        }
        return arms;
    }

    // With its change over half a step.
    Recorded::State<Dual<Term>> moving(const Recorded::State<Term>& state) const {
        const auto slopes = model_.accelerations(state);
        Recorded::State<Dual<Term>> result;
        for (std::size_t i = 0; i < state.size(); ++i)
            result.at(i).arm = with_tangent(state.at(i).arm, slopes.at(i), slopes.at(i));
        return result;
    }

    void add_trigger(const Arm<Term>& arm) {
        recording_.readings.append_range(Terms{arm.direction.x, arm.direction.y, arm.rate});
    }

    void add_level(const Dual<Term>& level) {
        recording_.shape.is_one_way = true;
        add_trigger(as_arm(level.value, level.change));
    }

    Terms at_start(const Tape& formulas) const {
        return formulas.terms([&](Term input) {
            if (input.level() != Level::state) return input;
            return input == variable_term(time_input) ? Term() : builder_.variables.at(input.node().index);
        });
    }

    Term fate_by_energy(const Job& job) const {
        const Terms spare = at_start(chosen_formulas(formulas_.spare_energies, job.settings.watched, ~0UZ));
        if (job.measure != measure_index<Flip>() || spare.empty()) return 0;
        Term fate = std::to_underlying(Status::cannot_flip);
        for (const Term each : spare) fate = fate & (each < 0);
        return fate;
    }

    Recording& recording_;
    const Formulas& formulas_;
    Task task_;
    Recorded::System system_;
    Recorded model_{&system_};
    Recorded::Builder builder_;
};

}  // namespace

Recording::Recording(const Formulas& formulas, const Job& job, bool is_precise) {
    Recorder recorder(*this, formulas, job, is_precise);
    if (job.measure == measure_index<Flip>()) recorder.flip();
    if (job.measure == measure_index<Event>()) recorder.event();
    if (job.measure == measure_index<Divergence>()) recorder.divergence();
    if (job.measure == measure_index<Lyapunov>()) recorder.lyapunov();
    if (job.measure == measure_index<EnergyError>()) recorder.energy_error();
    if (job.measure == measure_index<FinalState>()) recorder.final_state();
    shape.readings = static_cast<int>(readings.size());
}

Terms at_numbers(const Terms& formulas, const Terms& numbers) {
    return Tape(formulas).terms(
        [&](Term input) { return input.level() == Level::state ? numbers.at(input.node().index) : input; });
}

Terms at_unit(const Terms& formulas, Term unit) {
    return Tape(formulas).terms([&](Term input) { return input.level() == Level::lane ? unit : input; });
}

}  // namespace pendula
