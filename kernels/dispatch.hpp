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

template <class Entry, bool HasDamping, class Visitor>
void visit_precision(const Job& job, Visitor& visitor) {
    if (job.precision == Precision::f32) {
        visitor(ChosenModel<Entry, HasDamping, float>{});
    } else {
        visitor(ChosenModel<Entry, HasDamping, double>{});
    }
}

// Calls the visitor with the job's `ChosenModel`.
template <class Visitor>
void visit_model(const Job& job, Visitor visitor) {
    Kernels::visit(job.model, [&]<class Entry>(Entry) {
        if (job.damped) {
            visit_precision<Entry, true>(job, visitor);
        } else {
            visit_precision<Entry, false>(job, visitor);
        }
    });
}

// The same in f64 and with the damping term, which does nothing at zero. For code in which speed matters less than
// size.
template <class Visitor>
void visit_general_model(int model, Visitor visitor) {
    Kernels::visit(model, [&]<class Entry>(Entry) { visitor(ChosenModel<Entry, true, double>{}); });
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
    visit_model(job, [&]<class Model>(Model) { visit_measure<Model>(job, visitor); });
}

}  // namespace pendula::inline PENDULA_TARGET
