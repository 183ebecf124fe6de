#pragma once

#include <filesystem>

#include "host/render.hpp"
#include "host/store/crew.hpp"

namespace pendula {

// Creates or resumes a store, and computes the chunks that are missing or damaged. Every member of the crew must call
// it. The steps are this run's; the counts are of all the store's samples.
RenderStats fill_store(const std::filesystem::path& path, const Plan& plan, Engine& engine, Crew& crew,
                       const Control& control = {});

}  // namespace pendula
