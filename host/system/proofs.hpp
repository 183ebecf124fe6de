// What a system's formulas tell of it by their form alone.
#pragma once

#include <cstdint>

#include "kernels/typed/equations.hpp"

namespace pendula {

// Whether negating these variables turns every motion into another, with the same drift of each invariant.
bool is_mirrored_by(const Formulas& formulas, std::uint32_t negated);

// Whether a `sign` of the variables may make the formulas jump, as it does not in v²·sign(v). A tangent would miss
// that.
bool jumps_with_the_state(const Tape& formulas);

// Whether they have a `sign` or an `atan2`.
bool may_jump(const Tape& formulas);

// Whether they may be all but 0 on both sides of a narrow pulse or barrier, so that a step over it shows no error.
bool may_hide_a_pulse(const Tape& formulas);

// With a steep tanh for each such sign. Its width is a billionth of its argument's, where the variables have these
// sizes.
Tape with_jumps_smoothed(const Tape& formulas, const Coordinates& sizes);

// The sum of the magnitudes of what a formula adds up, with each sine and cosine at its peak.
Term size_of_parts(Term formula);

}  // namespace pendula
