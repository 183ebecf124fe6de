#include "host/cli/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <new>
#include <system_error>
#include <thread>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/cli/report.hpp"

namespace pendula::cli {
namespace {

// Otherwise whatever is opened next would take a closed stream's number, and its text.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

// Ends the process at once on any signal that would end it, whatever it is doing, after removing unfinished files.
void exit_cleanly_on_signals() {
    std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit then fails like one on a full disk

    // While SIGPIPE is blocked, a write to a closed pipe fails instead.
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGPIPE, SIGXCPU}) sigaddset(&signals, signal);
    for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);  // as nohup asks to survive SIGHUP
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
    fill_closed_streams();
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
        return fail(error.marked(), 2);
    } catch (const std::bad_alloc&) {
        return fail("out of memory; --dry-run shows how much a map needs", 1);
    } catch (const std::system_error& error) {
        // A reader such as `head` has had enough, which other programs take in silence too.
        return error.code() == std::errc::broken_pipe ? 128 + SIGPIPE : fail(error.what(), 1);
    } catch (const std::exception& error) {
        return fail(message_of(error), 1);
    }
}

}  // namespace pendula::cli
