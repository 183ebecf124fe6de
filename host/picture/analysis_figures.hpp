// The figures of a chaotic fraction and of a comparison of integrators.
#pragma once

#include <vector>

#include "host/base/image.hpp"
#include "host/motion/compare.hpp"
#include "host/motion/study.hpp"

namespace pendula {

// Against the energy, with a line for each swept value; or, at one energy, against the swept value.
Image study_figure(const Study& study, int width);

// Error and energy drift against work.
Image trials_figure(const std::vector<Trial>& trials, const Recipe& recipe, int width);

}  // namespace pendula
