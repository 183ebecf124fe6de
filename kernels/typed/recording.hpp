// A measure of a typed system, written out as formulas.
#pragma once

#include <vector>

#include "kernels/state/arm.hpp"
#include "kernels/typed/equations.hpp"
#include "kernels/typed/shape.hpp"

namespace pendula {

// Its terms belong to the present graph. Their inputs are a lane's numbers, its `unit_row`, and the seed's.
struct Recording {
    // A precise one is for a flow in 32 digits.
    Recording(const Formulas& formulas, const Job& job, bool is_precise = false);

    Shape shape{};
    Terms start, next, slope;  // of each number
    Terms readings;
    Term fate;
};

// The formulas, with these in place of a lane's numbers.
Terms at_numbers(const Terms& formulas, const Terms& numbers);

// The same, with this in place of the unit of time.
Terms at_unit(const Terms& formulas, Term unit);

}  // namespace pendula
