#include "host/motion/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "kernels/numbers/logarithm.hpp"

namespace pendula {
namespace {

// Few enough that no vector collapses onto another between orthonormalisations.
constexpr double steps_between = 32;

using Tangent = std::vector<double>;

double dot(const Tangent& a, const Tangent& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Modified Gram–Schmidt. Adds the logarithm of each vector's length to `growth`; false if one has none.
bool orthonormalise(std::vector<Tangent>& basis, Exponents& growth) {
    for (std::size_t i = 0; i < basis.size(); ++i) {
        Tangent& vector = basis.at(i);
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            const double overlap = dot(vector, basis.at(earlier));
            for (std::size_t k = 0; k < vector.size(); ++k) vector.at(k) -= overlap * basis.at(earlier).at(k);
        }
        const double length = std::sqrt(dot(vector, vector));
        if (!std::isnormal(length)) return false;
        for (double& component : vector) component /= length;
        growth.at(i) += logarithm(length);
    }
    return true;
}

}  // namespace

TracePlan plan_spectrum(const Recipe& recipe) {
    Settings settings = settings_of(recipe.with_selected_start());
    settings.measure = find_named(measures(), "lyapunov");
    TracePlan plan = start_trace(settings);
    const Setup& setup = plan.setup;
    check_measure_is_defined(settings, setup);
    Requirements requirements = requirements_of_start(settings, setup);
    if (!plan.model->is_typed() || plan.model->keeps_energy) requirements.most_drift = 1e-4;
    plan.job =
        make_job(settings, setup, requirements, {first_guess(requirements).dt / 2, Precision::f64, ""}, plan.warnings);
    plan.job.precision = Precision::f64;
    return plan;
}

Exponents lyapunov_spectrum(const TracePlan& plan, const RowTimes& times,
                            const std::function<void(double, const Exponents&)>& on_row, const Control& control) {
    const Schedule& schedule = plan.job.schedule;

    // A tangent's length mixes angles and rates. In the pendulum's own unit of time, it does not depend on the user's.
    const bool is_typed = plan.model->is_typed();
    const double unit =
        is_typed ? 1 : 8 / requirements_of_pendulum(*plan.model, plan.setup, schedule.t_max).scales.fastest_rate;
    const auto dynamics = plan.model->dynamics(is_typed ? plan.setup : plan.model->in_units(plan.setup, 1, 1, unit));
    TangentFrame frame = dynamics->start_frame();
    Exponents growth(frame.tangents.size());
    orthonormalise(frame.tangents, growth);
    std::ranges::fill(growth, 0);

    const auto advance = [&](TangentFrame& moved, Exponents& sums, double dt, double steps) {
        if (dynamics->carry(moved, dt / unit, static_cast<std::uint32_t>(steps)) &&
            orthonormalise(moved.tangents, sums))
            return;
        throw is_typed ? failure_of(plan, schedule.t_max) : integration_failure(schedule.dt);
    };

    Exponents exponents;
    double steps_taken = 0;
    for (std::size_t row = 1; row < times.size(); ++row) {
        const double position = times[row] / schedule.dt;
        while (steps_taken + steps_between <= position) {
            steps_taken += steps_between;
            advance(frame, growth, schedule.dt, steps_between);
            if (std::fmod(steps_taken, 1024 * steps_between) == 0) control.report(steps_taken / schedule.steps);
        }

        // Reach the row's time on a copy, so that the rows asked for do not alter the trajectory.
        exponents = growth;
        if (const double rest = position - steps_taken; rest > 1e-6 || steps_taken == 0) {
            TangentFrame copy = frame;
            advance(copy, exponents, schedule.dt * rest / std::ceil(rest), std::ceil(rest));
        }
        for (double& exponent : exponents) exponent /= times[row];
        std::ranges::sort(exponents, std::greater{});
        if (on_row) on_row(times[row], exponents);
    }
    return exponents;
}

}  // namespace pendula
