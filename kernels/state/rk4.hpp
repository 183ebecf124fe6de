// The classical fourth-order Runge–Kutta step, for any model and number type. Time is in half steps (see arm.hpp).
#pragma once

#include <cstddef>
#include <tuple>

#include "kernels/state/arm.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Model, class State>
HOST_DEVICE State rk4_step(const Model& model, const State& y1) {
    constexpr std::size_t arms = std::tuple_size_v<State>;
    State y2, y3, y4, sum, next;

    auto a1 = model.accelerations(y1);
    UNROLLED for (std::size_t i = 0; i < arms; ++i) y2[i] = advanced<1>(y1[i], y1[i], a1[i]);

    auto a2 = model.accelerations(y2);
    UNROLLED for (std::size_t i = 0; i < arms; ++i) {
        y3[i] = advanced<1>(y1[i], y2[i], a2[i]);
        sum[i] = open_sum(y1[i], y2[i], y3[i], a1[i], a2[i]);
    }

    auto a3 = model.accelerations(y3);
    UNROLLED for (std::size_t i = 0; i < arms; ++i) {
        y4[i] = advanced<2>(y1[i], y3[i], a3[i]);
        sum[i] = advanced<2>(sum[i], y3[i], a3[i]);
    }

    auto a4 = model.accelerations(y4);
    UNROLLED for (std::size_t i = 0; i < arms; ++i) {
        next[i] = close_sum(y1[i], advanced<1>(sum[i], y4[i], a4[i]), model.normaliser(i));
    }
    return next;
}

template <class Model, class State>
HOST_DEVICE bool all_sound(const Model& model, const State& arms) {
    bool sound = true;
    UNROLLED for (std::size_t i = 0; i < arms.size(); ++i) sound = sound && is_sound(arms[i], model.normaliser(i));
    return sound;
}

}  // namespace pendula::inline PENDULA_TARGET
