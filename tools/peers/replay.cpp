// What writing a map costs outside the engine, as it would beside a very fast GPU: the engine here only hands out
// stored values. Prints nanoseconds a pixel, as JSON.
//
//     replay SIDE FILE...
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numbers>
#include <span>
#include <string>

#include "host/base/stopwatch.hpp"
#include "host/files/map_files.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/tune/planner.hpp"
#include "kernels/cuda/engine.hpp"

namespace pendula {
namespace {

double seconds_of(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// It holds real strips of the default map at full detail, and repeats each for the rows around it. A strip is taller
// than a compressor can look back, so the repeats do not flatter that.
class ReplayEngine final : public Engine {
  public:
    explicit ReplayEngine(const Plan& plan, Engine& real)
        : side_(plan.window.x.pixels), stored_(format_of(plan.job), {side_, strips * strip_rows}) {
        for (int strip = 0; strip < strips; ++strip) {
            const int top = (2 * strip + 1) * side_ / (4 * strips);  // the lower half is the mirror image
            render(plan, real, {0, top, side_, strip_rows}, 1,
                   [&](const Tile& tile) { paste(tile.values, stored_, 0, strip * strip_rows + tile.rect.row - top); });
        }
    }

    std::string backend() const override { return "replay"; }
    std::string description() const override { return "stored values"; }
    std::uint32_t batch_size() const override { return gpu_batch_size; }

    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& /*control*/) override {
        make_room(job, source, results);  // which is the host's work
        const double before = seconds_of(CLOCK_THREAD_CPUTIME_ID);
        const Setup corner = sample(source, 0);
        const int col = pixel_of(corner, 0), top = side_ - 1 - pixel_of(corner, 1);
        for (int row = 0; std::cmp_less(row, source.height); ++row) {
            const int strip = std::min(2 * strips * (top + row) / side_, strips - 1);
            results.copy(std::size_t{source.width} * row, stored_,
                         stored_.index(col, strip * strip_rows + row % strip_rows), source.width);
        }
        seconds += seconds_of(CLOCK_THREAD_CPUTIME_ID) - before;
        return 0;
    }

    double seconds = 0;  // spent in handing out values

  private:
    static constexpr int strips = 16, strip_rows = 16;

    int pixel_of(const Setup& start, int angle) const {
        return static_cast<int>(side_ *
                                (0.5 + std::atan2(start[slot::sine_of(angle)], start[angle]) / (2 * std::numbers::pi)));
    }

    int side_;
    Field stored_;
};

void measure(const std::string& side, std::span<char*> paths) {
    Plan plan = make_plan({{"size", side}});
    const std::unique_ptr<Engine> real = open_cpu_engine();
    plan.set_range(survey_range(plan, *real));
    ReplayEngine engine(plan, *real);
    for (const char* path : paths) {
        engine.seconds = 0;
        const Stopwatch stopwatch;
        const double caller = seconds_of(CLOCK_THREAD_CPUTIME_ID), all = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
        MapFiles(plan, {path}).write(engine);
        const double scale = 1e9 / plan.window.size().pixels();
        fmt::print("{{\"serial\": {}, \"all\": {}, \"elapsed\": {}}}\n",
                   scale * (seconds_of(CLOCK_THREAD_CPUTIME_ID) - caller - engine.seconds),
                   scale * (seconds_of(CLOCK_PROCESS_CPUTIME_ID) - all - engine.seconds), scale * stopwatch.seconds());
    }
}

}  // namespace
}  // namespace pendula

int main(int count, char** words) {
    if (count < 3) return 2;
    pendula::measure(words[1], std::span(words, count).subspan(2));
}
