// pendula presets
#include "host/recipe/presets.hpp"

#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/spelling.hpp"
#include "host/recipe/palettes.hpp"

namespace pendula::cli {
namespace {

void run_presets(const Arguments& /*arguments*/) {
    std::string text = "Presets, for --preset:\n";
    for (const Preset& each : presets()) {
        text += help_row(each.name, each.description);
        text += help_row("", fmt::format("= {} {} {}", each.recipe.is_auto("select") ? "pendula map" : "pendula-view",
                                         each.recipe.measure().name, options_of(each.recipe)));
    }
    text += "\nPalettes, for --palette:\n";
    for (const Palette& each : palettes()) text += help_row(each.name, each.description);
    print(text);
}

}  // namespace

Command presets_command() {
    return {"presets", {"pendula presets", "List the named recipes and the palettes."}, run_presets};
}

}  // namespace pendula::cli
