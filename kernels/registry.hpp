// The list of models and measures, and the one place where a job's run-time choices become types.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "kernels/interface/job.hpp"
#include "kernels/measures/divergence.hpp"
#include "kernels/measures/energy_error.hpp"
#include "kernels/measures/flip.hpp"
#include "kernels/measures/lyapunov.hpp"
#include "kernels/models/damped.hpp"
#include "kernels/models/double_pendulum.hpp"
#include "kernels/models/single.hpp"
#include "kernels/models/spherical.hpp"
#include "kernels/models/spring.hpp"

namespace pendula::inline PENDULA_TARGET {

// Carries a class template of one parameter as a value.
template <template <class> class Template>
struct Tag {
    template <class Parameter>
    using On = Template<Parameter>;
};

template <template <class> class... Templates>
struct Registry {
    // Calls visitor(index, tag) for each entry.
    template <class Visitor>
    static void for_each(Visitor visitor) {
        int index = 0;
        (visitor(index++, Tag<Templates>{}), ...);
    }

    template <template <class> class Wanted>
    static int index_of() {
        int found = 0;
        for_each([&]<class Entry>(int index, Entry) { found = std::is_same_v<Entry, Tag<Wanted>> ? index : found; });
        return found;
    }

    template <class Visitor>
    static void visit(int wanted, Visitor visitor) {
        for_each([&](int index, auto tag) {
            if (index == wanted) visitor(tag);
        });
    }
};

using Models = Registry<DoublePendulum, SinglePendulum, SpringPendulums, SphericalPendulum>;
using Measures = Registry<Flip, Lyapunov, Divergence, EnergyError>;

template <class MeasureTag>
inline constexpr MeasureInfo info_of = MeasureTag::template On<DoublePendulum<double>>::info;

// A model with its damping and precision decided. `On` gives it on a scalar or a pack.
template <class ModelTag, bool HasDamping, class RealType>
struct ChosenModel {
    using Real = RealType;
    static constexpr bool damped = HasDamping;
    static constexpr ModelInfo info = ModelTag::template On<double>::variants[0];
    template <class Number>
    using On = std::conditional_t<HasDamping, Damped<typename ModelTag::template On<Number>>,
                                  typename ModelTag::template On<Number>>;
};

// A measure of such a model.
template <class MeasureTag, class Model>
struct Kernel {
    using Real = typename Model::Real;
    static constexpr ModelInfo model = Model::info;
    template <class Number>
    using On = typename MeasureTag::template On<typename Model::template On<Number>>;
};

template <class ModelTag, bool HasDamping, class Visitor>
void visit_precision(const Job& job, Visitor& visitor) {
    if (job.precision == Precision::f32) {
        visitor(ChosenModel<ModelTag, HasDamping, float>{});
    } else {
        visitor(ChosenModel<ModelTag, HasDamping, double>{});
    }
}

// Calls the visitor with the job's `ChosenModel`.
template <class Visitor>
void visit_model(const Job& job, Visitor visitor) {
    Models::visit(job.model, [&]<class ModelTag>(ModelTag) {
        if (job.damped) {
            visit_precision<ModelTag, true>(job, visitor);
        } else {
            visit_precision<ModelTag, false>(job, visitor);
        }
    });
}

// The same in f64 and with the damping term, which does nothing at zero. For code in which speed matters less than
// size.
template <class Visitor>
void visit_general_model(const Job& job, Visitor visitor) {
    Models::visit(job.model, [&]<class ModelTag>(ModelTag) { visitor(ChosenModel<ModelTag, true, double>{}); });
}

template <class Model, class Visitor>
void visit_measure(const Job& job, Visitor& visitor) {
    Measures::visit(job.measure, [&]<class MeasureTag>(MeasureTag) {
        constexpr MeasureInfo info = info_of<MeasureTag>;
        if constexpr ((!Model::damped || info.allows_damping) && (Model::info.is_planar || info.why_planar.empty())) {
            visitor(Kernel<MeasureTag, Model>{});
        } else {
            throw std::invalid_argument("this measure is not defined for this pendulum");
        }
    });
}

// Calls the visitor with the job's `Kernel`.
template <class Visitor>
void visit_kernel(const Job& job, Visitor visitor) {
    visit_model(job, [&]<class Model>(Model) { visit_measure<Model>(job, visitor); });
}

}  // namespace pendula::inline PENDULA_TARGET
