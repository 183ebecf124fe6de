// Any model as `Equations`.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/interface/trajectory.hpp"
#include "kernels/single/chart.hpp"

namespace pendula::inline PENDULA_TARGET {

template <class Chosen>
class ModelEquations final : public Equations {
  public:
    explicit ModelEquations(const Setup& setup)
        : setup_(setup), builder_(setup_, 1), model_(builder_.model()), energy_(builder_.energy(1)) {}

    Coordinates slope(const Coordinates& at) const override {
        const auto accelerations = model_.accelerations(place(at));
        Coordinates result{};
        for (std::size_t i = 0; i < accelerations.size(); ++i) result[i] = slope_of(at[i], accelerations[i]);
        return result;
    }

    void energy_changes(const Coordinates& at, std::span<const Coordinates> along, double* changes) const override {
        const auto arms = place(at);
        for (const Coordinates& change : along) {
            typename Model::template State<Dual<double>> changed;
            for (std::size_t i = 0; i < arms.size(); ++i)
                changed[i] = with_change(arms[i], start_of(setup_, i), change[i], 1.0);
            *changes++ = energy_(changed).change;
        }
    }

    Pose pose(const Coordinates& at) const override {
        Pose result{.arms = at, .energy = energy_(place(at))};
        Point pivot;
        for (int i = 0; i < Chosen::info.arms; ++i) {
            const Vector<double> along = rod_at<double>(start_of(setup_, i), 1.0).direction;
            const double length = i == 0 ? setup_.l1 : setup_.l2;
            result.tips[i] = {pivot.x + length * along.x, pivot.y + length * along.y, pivot.z + length * along.z};
            if (Chosen::info.is_chain) pivot = result.tips[i];
        }
        return result;
    }

  private:
    using Model = typename Chosen::template On<double>;

    auto place(const Coordinates& at) const {
        const auto set = [](double angle, double& cosine, double& sine) {
            cosine = angle == 0 ? 1 : std::cos(angle);
            sine = angle == 0 ? 0 : std::sin(angle);
        };
        set(at[0].theta, setup_.cos1, setup_.sin1);
        set(at[1].theta, setup_.cos2, setup_.sin2);
        set(at[0].phi, setup_.cos_phi1, setup_.sin_phi1);
        set(at[1].phi, setup_.cos_phi2, setup_.sin_phi2);
        setup_.omega1 = at[0].omega;
        setup_.omega2 = at[1].omega;
        setup_.phidot1 = at[0].phidot;
        setup_.phidot2 = at[1].phidot;
        return builder_.start();
    }

    mutable Setup setup_;  // scratch, which the builder refers to; so one thread at a time
    typename Model::template Builder<double> builder_;
    Model model_;
    typename Model::Energy energy_;
};

}  // namespace pendula::inline PENDULA_TARGET
