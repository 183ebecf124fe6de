// Runs another program on some bytes.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace pendula::testing {

// What the command prints, given a file with these contents as its last word. Throws when it fails.
inline std::string output_on(const std::string& command, std::string_view contents) {
    namespace fs = std::filesystem;
    const fs::path path = fs::temp_directory_path() / ("pendula-test-" + std::to_string(getpid()) + ".ptx");
    std::ofstream(path, std::ios::binary) << contents;
    fs::permissions(path, fs::perms::owner_all);

    // NOLINTNEXTLINE(cert-env33-c, bugprone-command-processor): the commands are the tests' own
    std::FILE* pipe = popen((command + " '" + path.string() + "'").c_str(), "r");
    std::string output;
    std::array<char, 4096> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe))
        output.append(buffer.data(), count);
    const int status = pclose(pipe);
    fs::remove(path);
    if (status != 0) throw std::runtime_error(command + " failed: " + output);
    return output;
}

}  // namespace pendula::testing
