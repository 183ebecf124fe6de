// Any model as `Dynamics`.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "kernels/dispatch.hpp"
#include "kernels/interface/info.hpp"
#include "kernels/interface/trajectory.hpp"
#include "kernels/single/chart.hpp"
#include "kernels/single/replay.hpp"
#include "kernels/state/rk4.hpp"

namespace pendula::inline PENDULA_TARGET {

// `Entry` is one of `Kernels`.
template <class Entry>
class ModelDynamics final : public Dynamics {
  public:
    explicit ModelDynamics(const Setup& setup)
        : setup_(setup),
          moved_(setup),
          builder_(moved_, 1),
          model_(builder_.model()),
          links_(GeneralModel<Entry>::Plain::variants.at(static_cast<std::size_t>(setup[slot::variant])).links) {
        if constexpr (has_energy) energy_ = builder_.energy(1);
    }
    ModelDynamics(const ModelDynamics&) = delete;

    std::unique_ptr<Trajectory> replay(const Job& job, const Coordinates& near, const Prefix& prefix) const override {
        std::unique_ptr<Trajectory> trajectory;
        visit_model<Entry>(job, [&]<class Chosen>(Chosen) {
            using Moment = ArmsMoment<typename Chosen::template On<typename Chosen::Real>>;
            trajectory = std::make_unique<Replay<Moment>>(job, Moment(job, setup_, prefix, near),
                                                          std::make_unique<ModelDynamics>(setup_));
        });
        return trajectory;
    }

    Coordinates slope(const Coordinates& at, [[maybe_unused]] double time) const override {
        auto arms = place(at);
        if constexpr (!layout.is_autonomous())
            arms.back().direction = {std::cos(arms.back().rate * time), std::sin(arms.back().rate * time)};
        const auto accelerations = model_.accelerations(arms);
        Coordinates result{};
        for (int i = 0; i < layout.arms; ++i)
            layout.set_arm(result, i, slope_of(layout.arm_of(at, i), accelerations[i]));
        return result;
    }

    Pose pose(const Coordinates& at, double time) const override {
        [[maybe_unused]] const auto arms = place(at);
        Pose result{.variables = at, .energy = std::isnan(at[0]) ? at[0] : 0, .time = time};
        if constexpr (has_energy) result.energy = energy_(arms);
        for (const Link& arm : links_.first(layout.arms)) {
            const Vector<double> along = rod_at<double>(start_of(moved_, layout, arm.to), 1.0).direction;
            const Point root = arm.from == own_pivot ? Point{} : result.points.at(arm.from);
            const double length = setup_[arm.length];
            result.points.at(arm.to) = {root.x + length * along.x, root.y + length * along.y,
                                        root.z + length * along.z};
        }
        return result;
    }

    void energy_changes([[maybe_unused]] const Coordinates& at, [[maybe_unused]] std::span<const Coordinates> along,
                        [[maybe_unused]] double* changes) const override {
        if constexpr (has_energy) {
            const auto arms = place(at);
            for (const Coordinates& change : along) {
                WithTangent changed;
                for (std::size_t i = 0; i < arms.size(); ++i)
                    changed[i] = with_change(arms[i], start_of(moved_, layout, i), layout.arm_of(change, i), 1.0);
                *changes++ = energy_(changed).change;
            }
        }
    }

    TangentFrame start_frame() const override {
        const auto start = Builder(setup_, 1).start();
        TangentFrame frame;
        for (int variable = 0; variable < layout.variable_count(); ++variable) {
            Coordinates change{};
            change.at(variable) = 1;
            WithTangent arms;
            for (std::size_t i = 0; i < arms.size(); ++i)
                arms[i] =
                    with_change(start[i], clear_of_poles(start_of(setup_, layout, i)), layout.arm_of(change, i), 1.0);
            store(arms, 1, frame.pendulum, frame.tangents.emplace_back());
        }
        return frame;
    }

    bool carry(TangentFrame& frame, double dt, std::uint32_t steps) const override {
        return loses_energy(setup_) ? carry_under<Model>(frame, dt, steps)
                                    : carry_under<typename GeneralModel<Entry>::Plain>(frame, dt, steps);
    }

  private:
    using Model = GeneralModel<Entry>::template On<double>;
    using Builder = Model::template Builder<double>;
    using WithTangent = Model::template State<Dual<double>>;
    static constexpr Layout layout = Model::layout();
    static constexpr bool has_energy = Model::traits.keeps_energy;

    template <class Chosen>
    bool carry_under(TangentFrame& frame, double dt, std::uint32_t steps) const {
        const double unit = dt / 2;
        const Chosen model = typename Chosen::template Builder<double>(setup_, unit).model();
        const std::vector<double> start = frame.pendulum;
        for (std::vector<double>& tangent : frame.tangents) {
            WithTangent arms;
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

    // Sines are most of the cost, and a mass matrix or a force takes several calls at the same angles.
    auto place(const Coordinates& at) const {
        UNROLLED for (int i = 0; i < layout.variable_count(); ++i) {
            const auto bits = std::bit_cast<std::uint64_t>(at[i]);
            if (!layout.is_angle(i) || std::exchange(placed_[i], bits) != bits) layout.set_variable(moved_, i, at[i]);
        }
        return builder_.start();
    }

    // `unit` is the arms' unit of time, in seconds.
    static void store(WithTangent arms, double unit, std::vector<double>& pendulum, std::vector<double>& tangent) {
        pendulum.clear();
        tangent.clear();
        for_each_number(arms, [&](double& number, Role role) {
            (is_change(role) ? tangent : pendulum).push_back(is_rate(role) ? number / unit : number);
        });
    }

    Setup setup_;
    mutable Setup moved_;  // the same with another start; the builder refers to it
    mutable std::array<std::optional<std::uint64_t>, most_arm_variables> placed_;  // the bits of its angles
    Builder builder_;
    Model model_;
    EnergyOf<Model> energy_{};
    std::span<const Link> links_;
};

}  // namespace pendula::inline PENDULA_TARGET
