#include "host/motion/mechanics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/plan/plan.hpp"

namespace pendula {
namespace {

Generalised unit_vector(int index) {
    Generalised vector{};
    vector.at(index) = 1;
    return vector;
}

}  // namespace

Mechanics::Mechanics(const ModelEntry& model, const Setup& setup)
    : freedoms_(model.degrees_of_freedom()),
      dynamics_(model.dynamics(setup)),
      rest_energy_(dynamics_->pose({}, 0).energy) {
    for (int i = 0; i < freedoms_; ++i) {
        angle_slots_.at(i) = i < model.arms ? model.theta(i) : model.phi(i - model.arms);
        rate_slots_.at(i) = i < model.arms ? model.omega(i) : model.phidot(i - model.arms);
        along_angles_.at(i).at(angle_slots_.at(i)) = along_rates_.at(i).at(rate_slots_.at(i)) = 1;
    }
}

Coordinates Mechanics::joined(const Generalised& angles, const Generalised& rates) const {
    Coordinates at{};
    for (int i = 0; i < freedoms_; ++i) {
        at[angle_slots_[i]] = angles[i];
        at[rate_slots_[i]] = rates[i];
    }
    return at;
}

Generalised Mechanics::energy_changes(const Coordinates& at,
                                      const std::array<Coordinates, most_freedoms>& along) const {
    Generalised changes{};
    dynamics_->energy_changes(at, std::span(along).first(freedoms_), changes.data());
    return changes;
}

double Mechanics::potential(const Generalised& angles) const {
    return dynamics_->pose(joined(angles, {}), 0).energy - rest_energy_;
}

Generalised Mechanics::momenta(const Generalised& angles, const Generalised& rates) const {
    return energy_changes(joined(angles, rates), along_rates_);
}

Matrix Mechanics::mass(const Generalised& angles) const {
    Matrix matrix{};
    for (int i = 0; i < freedoms_; ++i) matrix.at(i) = momenta(angles, unit_vector(i));
    return matrix;
}

// The matrix is positive definite, so elimination needs no pivoting.
Generalised Mechanics::rates(const Generalised& angles, Generalised momenta) const {
    Matrix matrix = mass(angles);
    for (int pivot = 0; pivot < freedoms_; ++pivot) {
        for (int row = 0; row < freedoms_; ++row) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int col = pivot; col < freedoms_; ++col) matrix[row][col] -= factor * matrix[pivot][col];
            momenta[row] -= factor * momenta[pivot];
        }
    }
    for (int i = 0; i < freedoms_; ++i) momenta[i] /= matrix[i][i];
    return momenta;
}

// L = T − V is the energy less twice the energy at rest.
Generalised Mechanics::forces(const Generalised& angles, const Generalised& rates) const {
    Generalised result = energy_changes(joined(angles, rates), along_angles_);
    const Generalised at_rest = energy_changes(joined(angles, {}), along_angles_);
    for (int i = 0; i < freedoms_; ++i) result[i] -= 2 * at_rest[i];
    return result;
}

double Mechanics::widest_swing(int arm, double energy) const {
    Generalised upright{};
    upright.at(arm) = std::numbers::pi;
    return 2 * std::asin(std::sqrt(std::min(1.0, energy / std::max(potential(upright), 1e-300))));
}

Generalised rates_with(const Matrix& mass, double kinetic, double p2, double sign) {
    const double determinant = mass[0][0] * mass[1][1] - mass[0][1] * mass[1][0];
    const double omega1 =
        std::copysign(std::sqrt(std::max(0.0, 2 * mass[1][1] * kinetic - p2 * p2) / determinant), sign);
    return {omega1, (p2 - mass[0][1] * omega1) / mass[1][1]};
}

void check_energy_surface(const ModelEntry& model, const Setup& setup, double energy, std::string_view what) {
    check_is_built_in(model, what);
    if (model.arms != 2 || !model.is_planar) {
        throw InputError("{} needs two arms in a plane, which the {} model lacks", what, model.name);
    }
    if (!model.keeps_energy) throw InputError("{} needs a constant energy, which the {} model lacks", what, model.name);
    check_has_no_losses(model, setup, what, "a damped orbit leaves its energy");
    const double least = 1e-9 * model.scales(setup).potential_range;
    if (!(energy > least))
        throw InputError("@energy must be above {:.2g} (joules over hanging rest), got {:g}", least, energy);
}

Job job_at_energy(const Settings& settings, Setup setup, double energy, double most_drift,
                  std::vector<std::string>& warnings) {
    // The planner allows for the whole of the potential; any energy beyond it goes into a start rate.
    const ModelEntry& model = *settings.model;
    const double excess = std::max(0.0, energy - model.scales(setup).potential_range);
    setup[model.omega(1)] = 0;
    setup[model.omega(0)] = std::sqrt(2 * excess / Mechanics(model, setup).mass({})[0][0]);
    Requirements requirements = requirements_of_pendulum(model, setup, settings.t_max);
    requirements.most_drift = most_drift;
    return make_job(settings, setup, requirements, first_guess(requirements), warnings);
}

}  // namespace pendula
