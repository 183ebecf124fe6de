#include "host/motion/mechanics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/plan/plan.hpp"
#include "kernels/cpu/target.hpp"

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
      equations_(cpu_targets().front().equations({.model = model.index}, setup)),
      rest_energy_(equations_->pose({}).energy) {
    for (int i = 0; i < freedoms_; ++i) {
        along_angles_.at(i) = joined(unit_vector(i), {});
        along_rates_.at(i) = joined({}, unit_vector(i));
    }
}

Coordinates joined(const Generalised& angles, const Generalised& rates) {
    return {ArmCoordinates{angles[0], rates[0], angles[2], rates[2]},
            ArmCoordinates{angles[1], rates[1], angles[3], rates[3]}};
}

Generalised angles_of(const Coordinates& at) {
    return {at[0].theta, at[1].theta, at[0].phi, at[1].phi};
}

Generalised rates_of(const Coordinates& at) {
    return {at[0].omega, at[1].omega, at[0].phidot, at[1].phidot};
}

Generalised Mechanics::energy_changes(const Coordinates& at, const std::array<Coordinates, 4>& along) const {
    Generalised changes{};
    equations_->energy_changes(at, std::span(along).first(freedoms_), changes.data());
    return changes;
}

double Mechanics::potential(const Generalised& angles) const {
    return equations_->pose(joined(angles, {})).energy - rest_energy_;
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

Setup in_units(Setup setup, double length, double mass, double time) {
    const auto convert = [&](double unit, std::initializer_list<double Setup::*> members) {
        for (const auto member : members) setup.*member /= unit;
    };
    convert(length, {&Setup::l1, &Setup::l2});
    convert(mass, {&Setup::m1, &Setup::m2});
    convert(1 / time, {&Setup::omega1, &Setup::omega2, &Setup::phidot1, &Setup::phidot2, &Setup::damping});
    convert(length / (time * time), {&Setup::g});
    convert(mass / (time * time), {&Setup::stiffness});
    for (const auto& [member, unit] : {std::pair{&Setup::com1, length},
                                       {&Setup::com2, length},
                                       {&Setup::inertia1, mass * length * length},
                                       {&Setup::inertia2, mass * length * length}}) {
        if (setup.*member != from_shape) convert(unit, {member});
    }
    return setup;
}

void check_energy_surface(const Recipe& recipe, const Setup& setup, double energy, std::string_view what) {
    const ModelEntry& model = recipe.model();
    if (model.arms != 2 || !model.is_planar) {
        throw InputError("{} needs two arms in a plane, which the {} model lacks", what, model.name);
    }
    if (setup.damping > 0)
        throw InputError("{} needs @damping 0, got {}: a damped orbit leaves its energy", what, recipe.text("damping"));
    const double least = 1e-9 * model.scales(setup).potential_range;
    if (!(energy > least))
        throw InputError("@energy must be above {:.2g} (joules over hanging rest), got {:g}", least, energy);
}

Job job_at_energy(const Recipe& recipe, Setup setup, double energy, double most_drift,
                  std::vector<std::string>& warnings) {
    // The planner allows for the whole of the potential; any energy beyond it goes into a start rate.
    const ModelEntry& model = recipe.model();
    const double excess = std::max(0.0, energy - model.scales(setup).potential_range);
    setup.omega2 = 0;
    setup.omega1 = std::sqrt(2 * excess / Mechanics(model, setup).mass({})[0][0]);
    Demands demands = demands_of_pendulum(model, setup, seconds(recipe, "t-max"));
    demands.most_drift = most_drift;
    return make_job(recipe, setup, demands, choose_numerics(demands), warnings);
}

}  // namespace pendula
