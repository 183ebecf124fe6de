#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/program.hpp"
#include "host/cli/report.hpp"

namespace pendula::cli {
namespace {

std::string overview(const std::vector<Command>& commands) {
    std::string text =
        "Usage: pendula COMMAND [OPTIONS]\n\nMaps the chaos of the double pendulum, and of any system that you "
        "type.\n\nCommands:\n";
    for (const Command& command : commands) {
        text += help_row(command.name, command.usage.description.substr(0, command.usage.description.find('\n')));
    }
    return text + R"(
Examples:
  pendula map flip -o flip.png
  pendula map lyapunov --model compound --size 1920x1080 -o islands.png
  pendula trace --theta1 120 --theta2 -10 -o swing.csv
  pendula animate --preset twins -o twins.mp4


`pendula COMMAND --help` lists a command's options, and `pendula --version` prints the version.
)";
}

void run(std::vector<std::string> words) {
    const std::vector commands{map_command(),      run_command(),     paint_command(),    movie_command(),
                               trace_command(),    animate_command(), spectrum_command(), section_command(),
                               fraction_command(), compare_command(), models_command(),   presets_command(),
                               devices_command()};
    if (words.empty()) throw InputError("a command is needed\n\n{}", trimmed(overview(commands)));
    if (words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    if (asks_for_help(words[0])) return print(overview(commands));
    if (words[0] == "--version") return print("pendula " PENDULA_VERSION "\n");

    const Command* command = find_named(commands, words[0]);
    if (command == nullptr) {
        const std::vector<std::string> names = names_of(commands);
        throw InputError("the command must be {}, got {}{}", alternatives(names), in_quotes(words[0]),
                         suggestion(words[0], names));
    }
    if (std::ranges::any_of(words, asks_for_help)) return print(help_text(command->usage));
    command->run(Arguments(command->usage, {words.begin() + 1, words.end()}, command->name));
}

}  // namespace
}  // namespace pendula::cli

int main(int argc, char** argv) {
    return pendula::cli::run_program("pendula", [&] { pendula::cli::run({argv + 1, argv + argc}); });
}
