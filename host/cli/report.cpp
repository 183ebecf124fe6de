#include "host/cli/report.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <system_error>

#include "host/base/text.hpp"
#include "host/cli/spelling.hpp"
#include "host/plan/job.hpp"
#include "host/recipe/recipe.hpp"
#include "host/tune/pilot/pilot.hpp"

namespace pendula::cli {
namespace {

constexpr const char* clear_line = "\r\x1b[K";

}  // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

void note(std::string_view line) {
    std::fputs((with_options_spelt(line) + '\n').c_str(), stderr);
}

void warn(const std::vector<std::string>& warnings) {
    const std::string over_any_bar = isatty(STDERR_FILENO) != 0 ? clear_line : "";
    for (const std::string& warning : warnings) note(fmt::format("{}warning: {}", over_any_bar, warning));
}

std::string_view advice_on_failures(const Settings& settings) {
    const bool is_automatic = settings.model->is_typed() && !settings.dt && !settings.precision;
    return is_automatic ? "they may meet a singularity, or leave a function's domain"
                        : "leave --dt and --precision automatic";
}

void note_pilot(const std::optional<PilotReport>& report, double t_max) {
    if (report) note("pilot: " + summary_of(*report, t_max));
}

void print_json(const JsonFields& fields) {
    nlohmann::ordered_json object;
    for (const auto& field : fields) {
        std::visit([&](const auto& value) { object[field.first] = value; }, field.second);
    }
    // A file name need not be valid UTF-8.
    print(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

JsonFields engine_fields(const Engine& engine) {
    return {{"backend", engine.backend()}, {"device", engine.description()}, {"device_remark", engine.remark()}};
}

JsonFields job_fields(const Job& job) {
    return {{"precision", std::string(precision_name(job.precision))},
            {"dt", job.schedule.dt},
            {"longest_dt", longest_step(job)},
            {"t_max", job.schedule.t_max}};
}

JsonFields pilot_fields(const std::optional<PilotReport>& report) {
    const PilotReport seen = report.value_or(PilotReport{0, not_a_number, not_a_number, not_a_number});
    return {{"pilot_starts", static_cast<std::uint64_t>(seen.starts)},
            {"pilot_steady", seen.steady},
            {"pilot_right", seen.steady > 0 ? seen.right : not_a_number},
            {"pilot_horizon_seconds", seen.horizon}};
}

JsonFields single_run_fields(const Job& job, double seconds) {
    return JsonFields{{"backend", "cpu"}} + job_fields(job) +
           JsonFields{{"steps", std::uint64_t{job.schedule.steps}},
                      {"compute_seconds", seconds},
                      {"failed_pixels", std::uint64_t{0}}};
}

Progress::Progress(std::string_view activity, std::FILE* stream)
    : activity_(activity),
      stream_(stream),
      is_terminal_(isatty(fileno(stream)) != 0),
      next_at_(is_terminal_ ? 0.2 : 60) {}

double Progress::stop() {
    if (std::exchange(bar_is_shown_, false)) std::fputs(clear_line, stream_);
    return elapsed();
}

void Progress::finish(std::string_view summary) {
    stop();
    note(summary);
}

Control Progress::control() {
    return {{}, [this](double share_done) { show(share_done, elapsed()); }};
}

void Progress::show(double share_done, double elapsed_seconds) {
    if (elapsed_seconds < next_at_) return;
    next_at_ = elapsed_seconds + (is_terminal_ ? 0.1 : 60);

    std::string status = fmt::format("{:3.0f} %", 100 * share_done);
    if (share_done > 1e-4 && share_done < 1)
        status += ", " + duration_text(elapsed_seconds * (1 / share_done - 1)) + " left";
    if (!is_terminal_) {
        std::fputs(fmt::format("{}: {}\n", activity_, trimmed(status)).c_str(), stream_);
        return;
    }
    constexpr int cells = 30;
    std::string bar;
    for (int cell = 0; cell < cells; ++cell) bar += cell + 0.5 < share_done * cells ? "█" : "░";
    std::fputs(fmt::format("{}{} {} {}", clear_line, activity_, bar, status).c_str(), stream_);
    std::fflush(stream_);
    bar_is_shown_ = true;
}

}  // namespace pendula::cli
