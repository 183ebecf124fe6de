#include "host/motion/methods.hpp"

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/euler.hpp>
#include <boost/numeric/odeint/stepper/explicit_generic_rk.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include <bit>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/motion/mechanics.hpp"
#include "kernels/models/double_pendulum.hpp"

namespace pendula {
namespace {

namespace odeint = boost::numeric::odeint;

using PhasePoint = std::array<double, 2 * most_freedoms>;  // the angles, and then their rates or momenta

PhasePoint phase_point(const Generalised& first, const Generalised& second) {
    return std::bit_cast<PhasePoint>(std::array{first, second});
}

Generalised half_of(const PhasePoint& point, std::size_t half) {
    return std::bit_cast<std::array<Generalised, 2>>(point).at(half);
}

// The equations of motion in angles and rates, or in angles and momenta.
template <bool IsCanonical>
class Integration : public CountingTrajectory {
  protected:
    explicit Integration(const TracePlan& plan)
        : mechanics_(*plan.model, plan.setup),
          damping_(plan.setup[slot::damping]),
          friction_{plan.setup[slot::friction1], plan.setup[slot::friction2]} {
        if (IsCanonical && !plan.model->keeps_energy)
            throw InputError("@method {} needs an energy, which the {} model lacks", plan.method->name,
                             plan.model->name);
        const Generalised angles = mechanics_.angles_of(plan.start), rates = mechanics_.rates_of(plan.start);
        start_ = phase_point(angles, IsCanonical ? mechanics_.momenta(angles, rates) : rates);
    }

    auto system() {
        return [this](const PhasePoint& point, PhasePoint& slope, double time) {
            ++evaluations;
            const Coordinates at = coordinates(point);
            Generalised push = IsCanonical ? mechanics_.forces(mechanics_.angles_of(at), mechanics_.rates_of(at))
                                           : mechanics_.rates_of(mechanics_.dynamics().slope(at, time));
            for (std::size_t i = 0; IsCanonical && i < push.size(); ++i) push[i] -= damping_ * point[most_freedoms + i];
            if (IsCanonical) {
                const Generalised rates = mechanics_.rates_of(at);
                std::ranges::copy(
                    friction_.added_to<double>({push[0], push[1]}, {{{.rate = rates[0]}, {.rate = rates[1]}}}),
                    push.begin());
            }
            slope = phase_point(IsCanonical ? mechanics_.rates_of(at) : half_of(point, 1), push);
        };
    }

    Pose pose(const PhasePoint& point, double time) const {
        return mechanics_.dynamics().pose(coordinates(point), time);
    }

    PhasePoint start_{};  // NOLINT(readability-identifier-naming): for the two classes below

  private:
    Coordinates coordinates(const PhasePoint& point) const {
        return mechanics_.joined(half_of(point, 0), IsCanonical ? mechanics_.rates(half_of(point, 0), half_of(point, 1))
                                                                : half_of(point, 1));
    }

    Mechanics mechanics_;
    double damping_;
    JointFriction<double> friction_;
};

// Going back in time starts afresh.
template <class Stepper, bool IsCanonical = false>
class FixedSteps final : public Integration<IsCanonical> {
  public:
    explicit FixedSteps(const TracePlan& plan)
        : Integration<IsCanonical>(plan), dt_(plan.job.schedule.dt), point_(this->start_) {}

    Pose at(double time) override {
        const auto steps = static_cast<std::int64_t>(time / dt_ + 1e-9);
        if (steps < taken_) {
            point_ = this->start_;
            taken_ = 0;
        }
        for (; taken_ < steps && std::isfinite(point_[0]); ++taken_)
            stepper_.do_step(this->system(), point_, static_cast<double>(taken_) * dt_, dt_);
        PhasePoint point = point_;
        if (const double rest = time - static_cast<double>(steps) * dt_; rest > 1e-9 * dt_)
            Stepper(stepper_).do_step(this->system(), point, time - rest, rest);
        return this->pose(point, time);
    }

  private:
    Stepper stepper_;
    double dt_;
    PhasePoint point_;
    std::int64_t taken_ = 0;
};

class DormandPrince final : public Integration<false> {
  public:
    explicit DormandPrince(const TracePlan& plan)
        : Integration(plan),
          first_step_(plan.job.schedule.dt),
          stepper_(odeint::make_dense_output(plan.tolerance, plan.tolerance, Steps())) {}

    Pose at(double time) override {
        if (time == 0) return pose(start_, time);
        if (!has_started_ || time < stepper_.previous_time()) stepper_.initialize(start_, 0, first_step_);
        has_started_ = true;
        PhasePoint point;
        point.fill(not_a_number);
        while (stepper_.current_time() < time) {
            if (!(stepper_.current_time_step() > 1e-12 * first_step_))
                return pose(point, time);  // as at a pole of the angles
            stepper_.do_step(system());
        }
        stepper_.calc_state(time, point);
        return pose(point, time);
    }

  private:
    using Steps = odeint::runge_kutta_dopri5<PhasePoint>;
    double first_step_;
    bool has_started_ = false;
    odeint::result_of::make_dense_output<Steps>::type stepper_;
};

// Odeint's general Runge–Kutta stepper, with the second stage a share of the way: ½ for midpoint, 1 for Heun.
template <int HalfSteps>
struct TwoStages : odeint::explicit_generic_rk<2, 2, PhasePoint, double, PhasePoint, double, odeint::array_algebra,
                                               odeint::default_operations, odeint::initially_resizer> {
    // A boost::array before Boost 1.85, and a std::array since.
    using Row = boost::fusion::result_of::value_at_c<coef_a_type, 0>::type;

    TwoStages()
        : TwoStages::explicit_generic_rk(boost::fusion::make_vector(Row{HalfSteps / 2.0}),
                                         {1 - 1.0 / HalfSteps, 1.0 / HalfSteps}, {0, HalfSteps / 2.0}) {}
};

// The two-stage Gauss–Legendre method. It is symplectic for any Hamiltonian, provided its stages are solved down to
// rounding, which fixed-point iteration from the last step's slopes does.
class GaussLegendre {
  public:
    template <class System>
    void do_step(System system, PhasePoint& point, double /*time*/, double dt) {
        constexpr double offset = std::numbers::sqrt3 / 6;
        constexpr std::array<std::array<double, 2>, 2> weights{{{0.25, 0.25 - offset}, {0.25 + offset, 0.25}}};
        double change = infinity;
        double size = 0;
        for (int iteration = 0; iteration < 100 && change > 4e-16 * size; ++iteration) {
            const double last_change = std::exchange(change, 0);
            for (std::size_t stage = 0; stage < 2; ++stage) {
                PhasePoint at;
                for (std::size_t i = 0; i < at.size(); ++i)
                    at[i] = point[i] + dt * (weights[stage][0] * slopes_[0][i] + weights[stage][1] * slopes_[1][i]);
                const PhasePoint old = slopes_[stage];
                system(at, slopes_[stage], 0);
                for (std::size_t i = 0; i < at.size(); ++i) {
                    change = std::max(change, std::fabs(slopes_[stage][i] - old[i]));
                    size = std::max(size, std::fabs(slopes_[stage][i]));
                }
            }
            if (change >= last_change && change < 1e-11 * size) break;
        }
        const bool has_converged = change <= 1e-11 * size;
        for (std::size_t i = 0; i < point.size(); ++i)
            point[i] += has_converged ? dt * (slopes_[0][i] + slopes_[1][i]) / 2 : not_a_number;
    }

  private:
    std::array<PhasePoint, 2> slopes_{};
};

template <class Kind>
std::unique_ptr<CountingTrajectory> start(const TracePlan& plan) {
    return std::make_unique<Kind>(plan);
}

}  // namespace

const std::vector<Method>& methods() {
    static const std::vector<Method> table{
        {"euler", "explicit Euler", 1, false, start<FixedSteps<odeint::euler<PhasePoint>>>},
        {"midpoint", "explicit midpoint", 2, false, start<FixedSteps<TwoStages<1>>>},
        {"heun", "Heun's method", 2, false, start<FixedSteps<TwoStages<2>>>},
        {"rk4", "classical Runge–Kutta on the angles", 4, false,
         start<FixedSteps<odeint::runge_kutta4_classic<PhasePoint>>>},
        {"dopri5", "adaptive Dormand–Prince; takes a tolerance", 5, true, start<DormandPrince>},
        {"rkf78", "Fehlberg's eighth-order method", 8, false,
         start<FixedSteps<odeint::runge_kutta_fehlberg78<PhasePoint>>>},
        {"gauss", "Gauss–Legendre in canonical variables: symplectic", 4, false,
         start<FixedSteps<GaussLegendre, true>>},
    };
    return table;
}

const Method* find_method(std::string_view name) {
    const std::string standard = lowercase(trimmed(name));
    if (const Method* found = find_named(methods(), standard); found != nullptr || standard == "engine") return found;
    const std::vector<std::string> names = names_of(methods());
    throw InputError("@method must be engine, {}, got {}{}", alternatives(names), in_quotes(name),
                     suggestion(name, names));
}

}  // namespace pendula
