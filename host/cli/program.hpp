// What both programs do around their work.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pendula::cli {

// Returns the exit status: 0, or after a message 2 for bad input and 1 for any other failure.
int status_of(std::string_view name, const std::function<void()>& work);

// The same; and a signal ends the process at once with 128 plus its number, after removing unfinished files.
int run_program(std::string_view name, const std::function<void()>& work);

inline bool asks_for_help(const std::string& word) {
    return word == "--help" || word == "-h";
}

}  // namespace pendula::cli
