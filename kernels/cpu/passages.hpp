// Follows a pack of orbits together, and notes each time that an inner arm swings up through θ1 = 0.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/packing.hpp"
#include "kernels/single/replay.hpp"
#include "kernels/state/crossing.hpp"

namespace pendula::inline PENDULA_TARGET {

// Moves at most a pack of orbits on from step `first` to step `last`. `setups` hold their states, before and after.
template <class Chosen, class Wide>
void follow_passages(double dt, std::uint32_t first, std::uint32_t last, std::span<Setup> setups,
                     std::span<std::vector<Passage>> passages) {
    using Model = Chosen::template On<double>;
    using WideModel = Chosen::template On<Wide>;
    using State = Motion<Model>::State;
    constexpr Layout layout = Model::layout();
    constexpr std::size_t width = lanes_in<Wide, double>;

    const Motion<Model> motion{{typename Model::template Builder<double>(setups[0], dt / 2).model()}};
    WideModel packed_model{};
    typename WideModel::template State<Wide> stored{};
    for (std::size_t place = 0; place < width; ++place) {
        scatter<double>(packed_model, place, motion.model);
        scatter<double>(stored, place,
                        typename Model::template Builder<double>(setups[place % setups.size()], dt / 2).start());
    }

    // Seen upside down, a passage is a flip.
    const auto inverted = [](const Arm<double>& arm) {
        return Arm<double>{{-arm.direction.x, -arm.direction.y}, arm.rate};
    };
    auto arms = stored;
    for (std::uint32_t step = first; step < last; ++step) {
        auto next = rk4_step(packed_model, arms);
        auto was_behind = negative(sine(arms[0].direction));
        std::uint64_t passed = raised_lanes(was_behind & (was_behind ^ negative(sine(next[0].direction))));
        for (passed &= (std::uint64_t{1} << setups.size()) - 1; passed != 0; passed &= passed - 1) {
            const int place = std::countr_zero(passed);
            State before;
            State after;
            gather<double>(stored = arms, place, before.arms);
            gather<double>(stored = next, place, after.arms);
            const double share = larger(top_crossing(inverted(before.arms[0]), inverted(after.arms[0])), 1e-12);
            if (share > 1) continue;
            passages[place].push_back(
                {(step + share) * dt, variables_of<Model>(motion.side_step(before, share).arms, {}, share * dt / 2)});
        }
        arms = next;
    }

    stored = arms;
    for (std::size_t place = 0; place < setups.size(); ++place) {
        State end;
        gather<double>(stored, place, end.arms);
        for (int arm = 0; arm < layout.arms; ++arm) {
            const auto [x, y] = end.arms[arm].direction;
            const double radius = square_root(square(x) + square(y));
            setups[place][layout.theta(arm)] = x / radius;
            setups[place][slot::sine_of(layout.theta(arm))] = y / radius;
            setups[place][layout.omega(arm)] = end.arms[arm].rate / (dt / 2);
        }
    }
}

}  // namespace pendula::inline PENDULA_TARGET
