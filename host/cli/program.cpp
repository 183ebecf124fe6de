#include "host/cli/program.hpp"

#include <unistd.h>

#include <csignal>
#include <new>
#include <thread>

#include "host/cli/report.hpp"
#include "host/error.hpp"
#include "host/output_file.hpp"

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

}  // namespace

int run_program(std::string_view name, const std::function<void()>& work) {
    exit_cleanly_on_signals();
    return status_of(name, work);
}

int status_of(std::string_view name, const std::function<void()>& work) {
    const auto fail = [name](std::string_view message, int status) {
        note(fmt::format("{}: {}", name, message));
        return status;
    };
    try {
        work();
        return 0;
    } catch (const InputError& error) {
        return fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return fail("out of memory; --dry-run shows how much a map needs", 1);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}

}  // namespace pendula::cli
