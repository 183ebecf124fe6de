// The one place where a job's run-time choices become types.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "kernels/interface/job.hpp"
#include "kernels/kernel_list.hpp"
#include "kernels/models/damped.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class MeasureTag>
using AnyMeasure = MeasureTag::template On<DoublePendulum<double>>;  // for what is the same on every model

// An entry of the list with its damping and precision decided. `On` gives its model on a scalar or a pack.
template <class ListEntry, bool HasDamping, class RealType>
struct ChosenModel {
    using Entry = ListEntry;
    using Real = RealType;
    using Plain = Entry::template On<double>;
    static constexpr bool damped = HasDamping;
    template <class Number>
    using On = std::conditional_t<HasDamping, Damped<typename Entry::template On<Number>>,
                                  typename Entry::template On<Number>>;
};

// A measure of such a model.
template <class MeasureTag, class Model>
struct Kernel {
    using Real = Model::Real;
    static constexpr Traits traits = Model::Plain::traits;
    template <class Number>
    using On = MeasureTag::template On<typename Model::template On<Number>>;

    static constexpr int numbers_in_state = sizeof(typename On<float>::State) / sizeof(float);
};

// In f64 and with the damping term, which does nothing at zero. For code in which speed matters less than size.
template <class Entry>
using GeneralModel = ChosenModel<Entry, true, double>;

// Calls the visitor with the `ChosenModel` of the job's damping and precision.
template <class Entry, class Visitor>
void visit_model(const Job& job, Visitor visitor) {
    if (job.precision == Precision::f32) {
        job.damped ? visitor(ChosenModel<Entry, true, float>{}) : visitor(ChosenModel<Entry, false, float>{});
    } else {
        job.damped ? visitor(ChosenModel<Entry, true, double>{}) : visitor(ChosenModel<Entry, false, double>{});
    }
}

template <class Model, class Visitor>
void visit_measure(const Job& job, Visitor& visitor) {
    Measures::visit(job.measure, [&]<class MeasureTag>(MeasureTag) {
        if constexpr (Model::Entry::template offers<MeasureTag> &&
                      (!Model::damped || AnyMeasure<MeasureTag>::info.allows_damping)) {
            visitor(Kernel<MeasureTag, Model>{});
        } else {
            throw std::invalid_argument("this measure is not defined for this pendulum");
        }
    });
}

// Calls the visitor with the job's `Kernel`.
template <class Visitor>
void visit_kernel(const Job& job, Visitor visitor) {
    Kernels::visit(job.model, [&]<class Entry>(Entry) {
        visit_model<Entry>(job, [&]<class Model>(Model) { visit_measure<Model>(job, visitor); });
    });
}

}  // namespace pendula::inline PENDULA_TARGET
