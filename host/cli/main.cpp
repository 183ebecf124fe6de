#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>
#include <thread>

#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/error.hpp"
#include "host/output_file.hpp"
#include "host/text.hpp"

namespace pendula::cli {
namespace {

// Ends the process at once on Ctrl-C, whatever it is doing, after removing unfinished files.
void exit_cleanly_on_signals() {
    std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit then fails like one on a full disk

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {  // nohup has asked to survive it
        std::signal(SIGHUP, SIG_DFL);
        sigaddset(&signals, SIGHUP);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
        int signal = 0;
        sigwait(&signals, &signal);
        OutputFile::abandon_all();
        note(isatty(STDERR_FILENO) != 0 ? "\npendula: interrupted" : "pendula: interrupted");
        _exit(128 + signal);
    }).detach();
}

std::string overview(const std::vector<Command>& commands) {
    std::string text = "Usage: pendula COMMAND [OPTIONS]\n\nMaps the chaos of the double pendulum.\n\nCommands:\n";
    for (const Command& command : commands) {
        text += help_row(command.name, command.usage.description.substr(0, command.usage.description.find('\n')));
    }
    return text + R"(
Examples:
  pendula map flip -o flip.png
  pendula map lyapunov --model compound --size 1920x1080 -o islands.png
  pendula trace --theta1 120 --theta2 -10 -o swing.csv

`pendula COMMAND --help` lists a command's options, and `pendula --version` prints the version.
)";
}

bool asks_for_help(const std::string& word) {
    return word == "--help" || word == "-h";
}

void run(std::vector<std::string> words) {
    const std::vector commands{map_command(), trace_command(), spectrum_command(), presets_command(),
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
    command->run(Arguments(command->usage, {words.begin() + 1, words.end()}));
}

int fail(std::string_view message, int status) {
    note(fmt::format("pendula: {}", message));
    return status;
}

}  // namespace
}  // namespace pendula::cli

int main(int argc, char** argv) {
    using namespace pendula;
    try {
        cli::exit_cleanly_on_signals();
        cli::run({argv + 1, argv + argc});
        return 0;
    } catch (const InputError& error) {
        return cli::fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return cli::fail("out of memory; --dry-run shows how much a map needs", 1);
    } catch (const std::exception& error) {
        return cli::fail(error.what(), 1);
    }
}
