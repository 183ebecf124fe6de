// What a model and a measure must provide. Every entry of kernel_list.hpp is checked against these.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <tuple>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"

namespace pendula::inline PENDULA_TARGET {

// The SIMD engine moves a lane between a structure of packs and the same structure of scalars, number by number. So
// such a structure may hold nothing but numbers of its own type: an int in it would not grow with them.
using SixteenFloats = std::array<float, 16>;

template <class OnScalars, class OnSixteen>
concept HoldsOnlyNumbers = sizeof(OnSixteen) == 16 * sizeof(OnScalars);

// Whether each parameter has a slot of its own.
constexpr bool has_distinct_slots(const ModelInfo& model) {
    std::array<bool, slot_count> is_taken{};
    for (const Quantity& each : model.parameters) {
        if (each.slot < slot::damping || each.slot >= slot_count || is_taken.at(each.slot)) return false;
        is_taken.at(each.slot) = true;
    }
    return true;
}

template <class M>
constexpr bool fits_its_slots() {
    constexpr Layout layout = M::layout();
    bool fits = layout.variable_count() <= most_arm_variables && (layout.is_autonomous() || layout.is_planar) &&
                std::tuple_size_v<typename M::template State<float>> == layout.arms + (layout.is_autonomous() ? 0 : 1);
    for (const ModelInfo& each : M::variants)
        fits = fits && has_distinct_slots(each) && std::ssize(each.links) >= layout.arms;
    return fits;
}

// The equations of motion. Its members are their coefficients, with half a step as the unit of time.
template <class M, class Builder = M::template Builder<double>, class State = M::template State<float>>
concept HasEquations = requires(M model, const State state, const Builder builder, const Setup setup) {
    { M::layout() } -> std::same_as<Layout>;
    { M::traits } -> std::convertible_to<Traits>;
    { M::variants[0] } -> std::convertible_to<ModelInfo>;  // its names, parameters and drawings
    model.accelerations(state);                            // one for each `Arm` or `Rod` of the state
    model.normaliser(0);                                   // `normaliser_for` the radius of that arm
    model.rescale_time(1.0F);                              // makes the unit of time so many times as long
    Builder(setup, 1.0);                                   // for this unit of time, in seconds
    { builder.model() } -> std::same_as<M>;
    { builder.start() } -> std::same_as<State>;
};

// Flip maps also need the builder's `start_energy`, and the `barrier` of each arm.
template <class M, class Builder = M::template Builder<double>>
concept HasEnergy = requires(const M::template State<float> state, const Builder builder) {
    { builder.energy(1.0) } -> std::same_as<typename M::Energy>;  // in units of so many joules
    { builder.energy(1.0)(state) } -> std::same_as<float>;
    { builder.potential_range() } -> std::same_as<double>;
};

template <class M, class Builder = M::template Builder<double>>
concept KnowsItsRest = requires(const Builder builder) {
    { builder.energy_above_rest() } -> std::same_as<double>;  // of the start, in joules
};

template <class M>
concept HasScales = requires(const Setup setup) {
    { M::scales(setup) } -> std::same_as<ModelScales>;
};

// A class template over a number type: a scalar, a SIMD pack or a double-double.
template <template <class> class M>
concept IsModel =
    HasEquations<M<float>> && fits_its_slots<M<float>>() && HoldsOnlyNumbers<M<float>, M<SixteenFloats>> &&
    M<float>::traits.keeps_energy == HasEnergy<M<float>> && M<float>::traits.has_step_rule == HasScales<M<float>> &&
    M<float>::traits.stretches_steps == KnowsItsRest<M<float>>;

// `State::arms` is the pendulum, and `State::twin`, if there is one, a second. `Auxiliary` is what else a lane must
// remember, in any types. Only `step` and `alert` are ever called on packs.
template <class M, class Builder, class State = M::State, class Auxiliary = M::Auxiliary>
concept HasSteps = requires(M measure, State state, Auxiliary aux, const Builder builder, const Task task) {
    { M::info } -> std::convertible_to<MeasureInfo>;
    { M::hooks } -> std::convertible_to<Hooks>;
    measure.start(state, aux, builder, task);        // fills all three, or returns the result at once
    { measure.step(state) } -> std::same_as<State>;  // one RK4 step
    { measure.result(state, aux, task) } -> std::same_as<typename M::Result>;  // at t_max; a `BasicOutcome`
};

// A cheap flag that an event may lie in the step between two states, and the share of the step at which it does.
template <class M>
concept HasEvents = requires(const M measure, const M::State state, const Task task) {
    &M::alert;
    measure.locate(state, state, task);
};

// Work between steps, every `pause_every` of them, which may end the lane.
template <class M>
concept HasPause = requires(M measure, M::State state, M::Auxiliary aux, const Task task) {
    measure.pause(state, aux, std::uint32_t{}, task);
};

// One more step at which to pause.
template <class M>
concept HasExtraPause = requires(const Task task) { M::extra_pause(task); };

// For members of its own that depend on the unit of time.
template <class M>
concept HasOwnTimeScale = requires(M measure) { measure.rescale_time(1.0F); };

// It carries a tangent, and counts how often that was halved to stay in range.
template <class M>
concept CountsHalvings = requires(M::Auxiliary aux) { aux.halvings; };

// Fills the model and the state in any number type. With events it also has `trigger_count` of `trigger`: arms whose
// standing upright is the event.
template <class M, class Builder>
concept CanBePlaced = requires(M measure, M::State state, const Builder builder, const Task task) {
    measure.place(state, builder, task.settings);
};

// It has just the optional parts that it declares, so that a misspelt one is an error.
template <class M, class Builder>
concept KeepsItsHooks = M::hooks.events == HasEvents<M> && M::hooks.pause == HasPause<M> &&
                        M::hooks.extra_pause == HasExtraPause<M> && M::hooks.rescale_time == HasOwnTimeScale<M> &&
                        M::hooks.tangent == CountsHalvings<M> && M::hooks.deep_zoom == CanBePlaced<M, Builder>;

// A class template over a model, whose member `model` is one.
template <template <class> class M, template <class> class Model,
          class Builder = Model<float>::template Builder<double>>
concept IsMeasureOf = HasSteps<M<Model<float>>, Builder> && KeepsItsHooks<M<Model<float>>, Builder> &&
                      HoldsOnlyNumbers<M<Model<float>>, M<Model<SixteenFloats>>> &&
                      HoldsOnlyNumbers<typename M<Model<float>>::State, typename M<Model<SixteenFloats>>::State>;

}  // namespace pendula::inline PENDULA_TARGET
