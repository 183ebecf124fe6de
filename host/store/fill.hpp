#pragma once

#include <filesystem>

#include "host/render.hpp"
#include "host/store/crew.hpp"

namespace pendula {

// Creates or resumes a store, and computes the chunks that it lacks. Every member of the crew must call it.
// The counts are of the samples that this run added.
RenderStats fill_store(const std::filesystem::path& path, const Plan& plan, Engine& engine, Crew& crew,
                       const Control& control = {});

}  // namespace pendula
