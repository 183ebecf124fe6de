// Formulas back as text.
#pragma once

#include <string>
#include <vector>

#include "host/system/system.hpp"

namespace pendula {

// One for each output, in the system's names. A formula too long to read is only said to be so.
std::vector<std::string> formula_texts(const Tape& formulas, const System& system);

}  // namespace pendula
