#pragma once

#include <filesystem>

#include "host/files/store/crew.hpp"
#include "host/files/store/zarr.hpp"
#include "host/render/render.hpp"

namespace pendula {

// Computes the chunks that are missing or damaged, in a store that the crew's leader has claimed. The steps are this
// run's; the counts are of all the store's samples.
RenderStats fill_store(const ZarrStore& store, const Plan& plan, Engine& engine, Crew& crew,
                       const Control& control = {});

// What the other members call meanwhile. They take the plan from the store, and do not look for that until it is there.
void help_fill_store(const std::filesystem::path& path, Engine& engine, Crew& crew);

}  // namespace pendula
