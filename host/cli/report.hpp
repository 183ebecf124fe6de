// What a command tells its user: warnings, progress and a summary.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "host/base/stopwatch.hpp"
#include "host/recipe/resolved.hpp"
#include "host/recipe/settings.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula::cli {

// Throws when stdout cannot take it, as on a full disk.
void print(std::string_view text);

void note(std::string_view line);  // to stderr, with any settings spelt as options
void warn(const std::vector<std::string>& warnings);

// What to say after "the integration failed".
std::string_view advice_on_failures(const Settings& settings);

void note_pilot(const std::optional<PilotReport>& report, double t_max);

// Numbers that are not finite become null.
using JsonValue = std::variant<std::string, double, std::uint64_t, bool, std::vector<std::string>, std::vector<double>>;
using JsonFields = std::vector<std::pair<std::string, JsonValue>>;
void print_json(const JsonFields& fields);

// What several commands report alike. The last is for one pendulum on the CPU, which took so many seconds.
JsonFields engine_fields(const Engine& engine);
JsonFields job_fields(const Job& job);
JsonFields pilot_fields(const std::optional<PilotReport>& report);
JsonFields single_run_fields(const Job& job, double seconds);

inline JsonFields operator+(JsonFields first, const JsonFields& second) {
    first.append_range(second);
    return first;
}

// A bar with the time left on a terminal, and a line a minute in a log. Quick jobs show neither.
class Progress {
  public:
    explicit Progress(std::string_view activity, std::FILE* stream = stderr);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { stop(); }

    Control control();
    void show(double share_done, double elapsed_seconds);
    double elapsed() const { return stopwatch_.seconds(); }

    // Clears the bar, and returns the seconds elapsed.
    double stop();

    // Replaces the bar by a summary.
    void finish(std::string_view summary);

  private:
    std::string activity_;
    std::FILE* stream_;
    bool is_terminal_;
    Stopwatch stopwatch_;
    double next_at_;  // s
    bool bar_is_shown_ = false;
};

}  // namespace pendula::cli
