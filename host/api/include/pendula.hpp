// Pendula as a library: recipe, plan, render, paint. docs/library.md has an example.
#pragma once

#include "host/base/error.hpp"
#include "host/files/load_recipe.hpp"
#include "host/files/map_files.hpp"
#include "host/motion/spectrum.hpp"
#include "host/motion/trace.hpp"
#include "host/picture/paint.hpp"
#include "host/recipe/presets.hpp"
#include "host/recipe/toml.hpp"
#include "host/render/engines/choice.hpp"
#include "host/render/render.hpp"
#include "host/tune/planner.hpp"
