// Pendula as a library: recipe, plan, render, paint. docs/library.md has an example.
#pragma once

#include "host/engines/choice.hpp"
#include "host/error.hpp"
#include "host/map_files.hpp"
#include "host/paint.hpp"
#include "host/presets.hpp"
#include "host/recipe_file.hpp"
#include "host/render.hpp"
#include "host/spectrum.hpp"
#include "host/trace.hpp"
