// The subcommands of `pendula`, one file each. They report failure by throwing.
#pragma once

#include <string_view>

#include "host/cli/arguments.hpp"

namespace pendula::cli {

struct Command {
    std::string_view name;
    Usage usage;
    void (*run)(const Arguments& arguments);
};

Command map_command();
Command run_command();
Command paint_command();
Command movie_command();
Command trace_command();
Command animate_command();
Command section_command();
Command fraction_command();
Command compare_command();
Command spectrum_command();
Command models_command();
Command presets_command();
Command devices_command();

}  // namespace pendula::cli
