#pragma once

#include <memory>

#include "host/files/store/crew.hpp"

namespace pendula::cli {

// The ranks that mpirun or srun started, or else this process alone.
std::unique_ptr<Crew> join_crew();

}  // namespace pendula::cli
