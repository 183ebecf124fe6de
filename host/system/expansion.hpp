// Multiplies formulas out into sums of coefficient × monomial × one sine or cosine. Products of those turn into sums,
// so sin² + cos² cancels, and a Lagrangian in Cartesian form comes out as one would derive it by hand.
#pragma once

#include <optional>

#include "kernels/graph/tape.hpp"

namespace pendula {

// As they are, if multiplying out would take too long.
Terms expanded(const Terms& formulas);

// Expanded, if that is cheaper.
Terms simplest(const Terms& formulas);

// For a sum of sines and cosines whose coefficients are fixed: a value that it never falls under. Otherwise nothing.
std::optional<Term> lower_bound_of(Term formula);

}  // namespace pendula
