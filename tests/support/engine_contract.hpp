// The tests that every engine must pass: above all, giving the scalar path's bits.
#pragma once

#include <memory>
#include <vector>

#include "kernels/interface/engine.hpp"

namespace pendula::testing {

// Each program that links those tests defines it.
std::vector<std::unique_ptr<Engine>> tested_engines();

}  // namespace pendula::testing
