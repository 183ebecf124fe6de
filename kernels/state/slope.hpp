// A model's equations, for integrators other than RK4.
#pragma once

#include <cstddef>

#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

// Apart from the measures, so that those of one model share it.
template <class Model, class Arms>
[[gnu::noinline]] void replace_by_slope(const Model& model, Arms& arms) {
    const auto accelerations = model.accelerations(arms);
    for (std::size_t i = 0; i < arms.size(); ++i) arms[i] = advanced<1>({}, arms[i], accelerations[i]);
}

}  // namespace pendula::inline PENDULA_TARGET
