// Makes sure that the chunks which a store has, and those still to come, are of one plan.
#pragma once

#include <functional>
#include <string>

#include "host/files/store/zarr.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// Records the plan, and its colours, in a claimed store of its map.
//
// A store that lacks its prefix is first compared with the plan, bit for bit, along rows of every chunk. If they
// differ, an unfinished one is begun again, after a warning. A finished one is left as it is, and the result is false.
bool adopt_plan(ZarrStore& store, const Plan& plan, Engine& engine, const Control& control,
                const std::function<void(const std::string&)>& warn);

}  // namespace pendula
