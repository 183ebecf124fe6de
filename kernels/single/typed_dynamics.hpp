// A typed system as `Dynamics`.
#pragma once

#include <memory>

#include "kernels/interface/instruction_set.hpp"
#include "kernels/interface/trajectory.hpp"

namespace pendula {

// A pose's energy is the first invariant, if there is one.
std::unique_ptr<Dynamics> typed_dynamics(const Equations& equations, const Setup& setup, InstructionSet set);

}  // namespace pendula
