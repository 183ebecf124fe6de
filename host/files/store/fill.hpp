#pragma once

#include <filesystem>

#include "host/files/store/ranks.hpp"
#include "host/files/store/zarr.hpp"
#include "host/render/render.hpp"

namespace pendula {

// Computes the chunks that are missing or damaged, in a store that the first rank has claimed. The steps are this
// run's; the counts are of all the store's samples.
RenderStats fill_store(const ZarrStore& store, const Plan& plan, Engine& engine, Ranks& ranks,
                       const Control& control = {});

// What the other ranks call meanwhile. They take the plan from the store, and do not look for that until it is there.
void help_fill_store(const std::filesystem::path& path, Engine& engine, Ranks& ranks);

}  // namespace pendula
