// A model's mass matrix, momenta and forces, all derived from its one expression for the energy.
#pragma once

#include <array>
#include <memory>

#include "host/recipe/settings.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// One number for each degree of freedom: every arm's θ, and then any φ. The rest are 0.
inline constexpr int most_freedoms = most_arm_variables / 2;
using Generalised = std::array<double, most_freedoms>;
using Matrix = std::array<Generalised, most_freedoms>;

// For one thread at a time.
class Mechanics {
  public:
    Mechanics(const ModelEntry& model, const Setup& setup);

    const Dynamics& dynamics() const { return *dynamics_; }

    Coordinates joined(const Generalised& angles, const Generalised& rates) const;
    Generalised angles_of(const Coordinates& at) const { return picked(at, angle_slots_); }
    Generalised rates_of(const Coordinates& at) const { return picked(at, rate_slots_); }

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
    // A loop of fixed length stays in registers, which the other integrators' inner loop needs.
    Generalised picked(const Coordinates& at, const std::array<int, most_freedoms>& slots) const {
        Generalised values;
        UNROLLED for (int i = 0; i < most_freedoms; ++i) values[i] = i < freedoms_ ? at[slots[i]] : 0;
        return values;
    }

    Generalised energy_changes(const Coordinates& at, const std::array<Coordinates, most_freedoms>& along) const;

    int freedoms_;
    std::array<int, most_freedoms> angle_slots_{}, rate_slots_{};
    std::unique_ptr<Dynamics> dynamics_;
    std::array<Coordinates, most_freedoms> along_angles_{}, along_rates_{};
    double rest_energy_;
};

// The rates of two planar arms that have this kinetic energy and this p2, with ω1 of the given sign.
// There, T = p2²/(2 M22) + ω1² det M/(2 M22).
Generalised rates_with(const Matrix& mass, double kinetic, double p2, double sign = 1);

// For `what`, which needs two planar arms that keep their energy. Throws `InputError` otherwise, or for an energy
// that is not positive.
void check_energy_surface(const ModelEntry& model, const Setup& setup, double energy, std::string_view what);

// A job whose steps hold this energy to `most_drift` of itself. The setup's start plays no part.
Job job_at_energy(const Settings& settings, Setup setup, double energy, double most_drift,
                  std::vector<std::string>& warnings);

}  // namespace pendula
