// A model's mass matrix, momenta and forces, all derived from its one expression for the energy.
#pragma once

#include <array>
#include <memory>

#include "host/recipe/recipe.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// One number for each degree of freedom, in the order θ1, θ2, φ1, φ2; the rest are 0.
using Generalised = std::array<double, 4>;
using Matrix = std::array<Generalised, 4>;

Coordinates joined(const Generalised& angles, const Generalised& rates);
Generalised angles_of(const Coordinates& at);
Generalised rates_of(const Coordinates& at);

// For one thread at a time.
class Mechanics {
  public:
    Mechanics(const ModelEntry& model, const Setup& setup);

    int freedoms() const { return freedoms_; }
    const Equations& equations() const { return *equations_; }

    double rest_energy() const { return rest_energy_; }  // J, with heights counted from the pivot
    double potential(const Generalised& angles) const;   // J above hanging rest
    Generalised momenta(const Generalised& angles, const Generalised& rates) const;
    Matrix mass(const Generalised& angles) const;
    Generalised rates(const Generalised& angles, Generalised momenta) const;

    // The derivatives of the Lagrangian by the angles.
    Generalised forces(const Generalised& angles, const Generalised& rates) const;

    // No arm swings farther from hanging than this at an energy, in radians.
    double widest_swing(int arm, double energy) const;

  private:
    Generalised energy_changes(const Coordinates& at, const std::array<Coordinates, 4>& along) const;

    int freedoms_;
    std::unique_ptr<Equations> equations_;
    std::array<Coordinates, 4> along_angles_{}, along_rates_{};
    double rest_energy_;
};

// The rates of two planar arms that have this kinetic energy and this p2, with ω1 of the given sign.
// There, T = p2²/(2 M22) + ω1² det M/(2 M22).
Generalised rates_with(const Matrix& mass, double kinetic, double p2, double sign = 1);

// The same pendulum and start, measured in other units. Each is given in SI.
Setup in_units(Setup setup, double length, double mass, double time);

// For `what`, which needs two planar arms that keep their energy. Throws `InputError` otherwise, or for an energy
// that is not positive.
void check_energy_surface(const Recipe& recipe, const Setup& setup, double energy, std::string_view what);

// A job whose steps hold this energy to `most_drift` of itself. The setup's start plays no part.
Job job_at_energy(const Recipe& recipe, Setup setup, double energy, double most_drift,
                  std::vector<std::string>& warnings);

}  // namespace pendula
