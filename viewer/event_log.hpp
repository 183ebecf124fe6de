// Writes what the viewer shows, and when, for benchmarks and tests: one line for each change.
#pragma once

#include <chrono>
#include <fstream>
#include <map>
#include <string>

#include "viewer/app.hpp"

namespace pendula::viewer {

class EventLog {
  public:
    // Throws `InputError` when the file cannot be written.
    explicit EventLog(const std::string& path);

    void frame_drawn(const App& app, double seconds);

  private:
    void note(const std::string& topic, const std::string& state);

    std::ofstream file_;
    std::map<std::string, std::string> states_;
};

}  // namespace pendula::viewer
