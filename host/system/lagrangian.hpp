// From a Lagrangian to equations of motion.
#pragma once

#include <cstdint>

#include "kernels/typed/equations.hpp"

namespace pendula {

// The variables are the coordinates, and then their rates. Terms belong to the present graph.
struct Lagrangian {
    // There is a generalised force for each coordinate.
    Lagrangian(Term lagrangian, Term dissipation, const Terms& forces);

    // As `Formulas::spare_energies`, provided that the energy is kept. None unless the potential is bounded.
    Terms spare_energies(std::uint32_t angles) const;

    Terms slopes, tangent_slopes;
    Term energy;
    Terms leaks;              // the energy is kept where all of these are 0
    Terms mass_rows, pushes;  // M, with each row up to the diagonal, and f in M a = f
    Terms masses, pivots;     // the diagonals of M, and of D in M = L D Lᵀ
    bool is_quadratic;        // in the rates, so that M does not depend on them
};

// The rate of change of formulas of the coordinates and time; any rates in them are held fixed.
Terms along_the_motion(const Terms& formulas, int coordinates);

}  // namespace pendula
