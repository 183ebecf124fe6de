// The parts of a system's file that say how it is shown: [draw] and [map].
#pragma once

#include "host/system/system.hpp"
#include "host/system/system_file.hpp"

namespace pendula {

Drawing read_drawing(const SystemFile& file, Scope& scope);

// For a system whose names, events and invariants have been read.
void read_map_defaults(const SystemFile& file, System& system);

// The variable or parameter that an entry names. Throws `InputError` when there is none.
Declared& declared_by(const SystemFile& file, const SystemFile::Entry& entry, System& system);

}  // namespace pendula
