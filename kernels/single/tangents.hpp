// Carries a whole basis of tangents along a trajectory, for the Lyapunov spectrum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/interface/trajectory.hpp"
#include "kernels/state/rk4.hpp"
#include "kernels/state/rod.hpp"

namespace pendula::inline PENDULA_TARGET {

// `unit` is the arms' unit of time, in seconds.
template <class Arms>
void store(Arms arms, double unit, std::vector<double>& pendulum, std::vector<double>& tangent) {
    pendulum.clear();
    tangent.clear();
    for_each_number(arms, [&](double& number, Role role) {
        (is_change(role) ? tangent : pendulum).push_back(is_rate(role) ? number / unit : number);
    });
}

// The setup's pendulum, with a tangent for each of its coordinates.
template <class Chosen>
TangentFrame start_frame(const Setup& setup) {
    using Model = typename Chosen::template On<double>;
    const auto start = typename Model::template Builder<double>(setup, 1).start();
    TangentFrame frame;
    for (int index = 0; index < 2 * Chosen::info.degrees_of_freedom(); ++index) {
        Coordinates change{};
        change[index % start.size()].*coordinate_members[index / start.size()] = 1;
        typename Model::template State<Dual<double>> arms;
        for (std::size_t i = 0; i < arms.size(); ++i)
            arms[i] = with_change(start[i], clear_of_poles(start_of(setup, i)), change[i], 1.0);
        store(arms, 1, frame.pendulum, frame.tangents.emplace_back());
    }
    return frame;
}

// Moves the frame on by `steps` steps of `dt` seconds. Returns false when the integration fails.
template <class Model>
bool carry_frame(const Setup& setup, TangentFrame& frame, double dt, std::uint32_t steps) {
    const double unit = dt / 2;
    const Model model = typename Model::template Builder<double>(setup, unit).model();
    const std::vector<double> start = frame.pendulum;
    for (std::vector<double>& tangent : frame.tangents) {
        typename Model::template State<Dual<double>> arms;
        const double* values = start.data();
        const double* changes = tangent.data();
        for_each_number(arms, [&](double& number, Role role) {
            number = (is_change(role) ? *changes++ : *values++) * (is_rate(role) ? unit : 1);
        });
        for (std::uint32_t step = 0; step < steps; ++step) arms = rk4_step(model, arms);
        if (!all_sound(model, arms)) return false;
        store(arms, unit, frame.pendulum, tangent);
    }
    return true;
}

}  // namespace pendula::inline PENDULA_TARGET
