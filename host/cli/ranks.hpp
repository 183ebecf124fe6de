#pragma once

#include <memory>

#include "host/files/store/ranks.hpp"

namespace pendula::cli {

// The ranks that mpirun or srun started, or else this process alone.
std::unique_ptr<Ranks> join_ranks();

}  // namespace pendula::cli
