// Derivatives of formulas. Running a tape on dual numbers differentiates it, for a Lagrangian as for a tangent.
#pragma once

#include "kernels/graph/tape.hpp"
#include "kernels/numbers/dual.hpp"

namespace pendula {
inline namespace PENDULA_TARGET {

Dual<Term> apply(Op op, const Dual<Term>& a, const Dual<Term>& b, const Dual<Term>& c);

}

// The change of each formula, when each input changes by `change_of` it.
Terms changes(const Terms& formulas, const std::function<Term(Term input)>& change_of);

Terms derivatives(const Terms& formulas, Term input);

}  // namespace pendula
