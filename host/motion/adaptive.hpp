// A typed system's motion, by steps that adapt to it: explicit ones, or implicit ones wherever those go much farther.
#pragma once

#include <memory>

#include "host/system/catalog.hpp"

namespace pendula {

std::unique_ptr<Trajectory> adaptive_trajectory(const ModelEntry& model, const Setup& setup, const Coordinates& start,
                                                double t_max);

}  // namespace pendula
