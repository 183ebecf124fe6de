// Adds −c ω to each angular acceleration of any model, and any friction that the model has at its joints. It is a
// wrapper so that undamped maps do not pay for it.
#pragma once

#include <cstddef>
#include <type_traits>

#include "kernels/interface/info.hpp"
#include "kernels/interface/job.hpp"
#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model>
concept HasFriction = requires { typename Model::Friction; };

// A model with its friction as a part of itself.
template <class Model>
struct WithFriction : Model {
    Model::Friction friction;

    template <class Arms>
    HOST_DEVICE auto accelerations(const Arms& arms) const {
        return Model::accelerations(arms, friction);
    }

    HOST_DEVICE void rescale_time(Model::Real ratio) {
        Model::rescale_time(ratio);
        friction.rescale_time(ratio);
    }
};

template <class Model>
struct Damped {
    using Real = Model::Real;
    template <class Number>
    using State = Model::template State<Number>;
    static constexpr Layout layout() { return Model::layout(); }
    static constexpr Traits traits = Model::traits;

    std::conditional_t<HasFriction<Model>, WithFriction<Model>, Model> undamped;
    Real damping;

    template <class Arms>
    HOST_DEVICE auto accelerations(const Arms& arms) const {
        auto result = undamped.accelerations(arms);
        UNROLLED for (int i = 0; i < layout().arms; ++i) {
            result[i] = neg_mul_add(damping, arms[i].rate, result[i]);
        }
        return result;
    }

    HOST_DEVICE Real normaliser(std::size_t arm) const { return undamped.normaliser(arm); }

    HOST_DEVICE void rescale_time(Real ratio) {
        undamped.rescale_time(ratio);
        damping = damping * ratio;
    }

    template <class Number>
    struct Builder : Model::template Builder<Number> {
        using Base = Model::template Builder<Number>;

        HOST_DEVICE Builder(const BasicSetup<Number>& setup, Number unit) : Base(setup, unit) {}
        HOST_DEVICE Damped model() const {
            const auto damping = Real(this->unit * this->setup[slot::damping]);
            if constexpr (HasFriction<Model>) {
                return {{Base::model(), Base::friction()}, damping};
            } else {
                return {Base::model(), damping};
            }
        }
    };
};

template <class Model>
inline constexpr bool is_damped = false;
template <class Model>
inline constexpr bool is_damped<Damped<Model>> = true;

// Zero for a number so small that its square is about to be subnormal. A settling pendulum would otherwise stay among
// the subnormals for good, where some processors run a hundred times slower.
template <class Real>
HOST_DEVICE Real flushed(Real x) {
    constexpr double negligible = std::is_same_v<Real, float> ? 1e-17 : 1e-140;
    return magnitude(x) < Real(negligible) ? Real(0) : x;
}

// Brings a pendulum that has all but stopped to exact rest.
template <class Arms>
HOST_DEVICE void settle(Arms& arms) {
    for_each_number(arms, [](auto& number, Role role) {
        if (!is_change(role)) number = flushed(number);
    });
}

struct NoEnergy {};

template <class Model, bool HasEnergy = Model::traits.keeps_energy>
struct EnergyType : std::type_identity<NoEnergy> {};
template <class Model>
struct EnergyType<Model, true> : std::type_identity<typename Model::Energy> {};
template <class Model>
struct EnergyType<Damped<Model>, true> : EnergyType<Model> {};

// Of any model, with or without damping added.
template <class Model>
using EnergyOf = EnergyType<Model>::type;

}  // namespace pendula::inline PENDULA_TARGET
