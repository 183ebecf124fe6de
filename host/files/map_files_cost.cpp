// What writing a map's files will take, for --dry-run.
#include <algorithm>
#include <atomic>
#include <ctime>

#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/files/deflate.hpp"
#include "host/files/map_files.hpp"
#include "host/files/map_picture.hpp"

namespace pendula {
namespace {

// Over all threads.
double processor_seconds_of(const std::function<void()>& work) {
    const std::clock_t before = std::clock();
    work();
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
}

// Makes files in memory from the values of a coarse map, to see what the real ones would cost.
class Rehearsal {
  public:
    Rehearsal(const Plan& plan, const Tile& survey) : plan_(plan.at_size(survey.values.size)), survey_(survey) {
        plan_.set_range(fitting_range(plan_, survey.values));
        // The labels of a small figure take longer than its map, and that time does not grow with it.
        plan_.picture.is_figure = plan_.picture.is_figure && survey.values.count() > 100000;
    }

    double seconds_to_count() const {
        return processor_seconds_of([&] { deliver(survey_, plan_, false, [](const Tile&) {}); });
    }

    double seconds_to_paint() const {
        return processor_seconds_of([&] {
            MapPicture picture(plan_);
            deliver(survey_, plan_, false, [&](const Tile& tile) { picture.add(tile); });
            picture.write(plan_, {}, [](std::string_view) {});
        });
    }

    double seconds_to_store(bool reads_back) {
        const auto store = [&](const Tile& tile) {
            const std::string chunk = zlib_compressed(as_text(tile.values.value_bytes()));
            stored_bytes += chunk.size();
            if (reads_back) zlib_expanded(chunk, tile.values.value_bytes().size());
        };
        return processor_seconds_of([&] { deliver(survey_, plan_, false, store); });
    }

    std::atomic<std::size_t> stored_bytes = 0;

  private:
    Plan plan_;
    const Tile& survey_;
};

// Of two kinds of work at once, which partly take the same processors.
double overlapped(double first, double second) {
    return std::max(first, second) + std::min(first, second) / 2;
}

}  // namespace

CostEstimate MapFiles::estimate(Engine& engine) const {
    CostEstimate total;
    const double pixels = plan_.window.size().pixels();
    const auto sample_bytes = static_cast<double>(format_of(plan_.job).sample_bytes());
    const double archive_bytes = static_cast<double>(archives_.size()) * pixels * (sample_bytes + sizeof(Status));
    double disk_bytes = static_cast<double>(arrays_.size()) * pixels * sample_bytes + archive_bytes;
    for (const int samples : passes()) {
        const CostEstimate cost = estimate_cost(plan_, engine, samples);
        const double scale = pixels / cost.survey.values.size.pixels();
        const bool is_last = samples == passes().back();
        Rehearsal rehearsal(plan_, cost.survey);
        double seconds = samples * samples *
                         (store_ && is_last ? rehearsal.seconds_to_store(!files_.empty() || plan_.mirror.holds())
                                            : rehearsal.seconds_to_count());
        if (!pictures_.empty() && is_last) seconds += rehearsal.seconds_to_paint();
        seconds *= scale / worker_threads();
        disk_bytes += scale * samples * samples * static_cast<double>(rehearsal.stored_bytes);

        total.seconds += engine.backend() == "cpu" ? cost.seconds + seconds : overlapped(cost.seconds, seconds);
        total.steps += cost.steps;
        total.is_upper_bound = cost.is_upper_bound;
    }
    if (disk_bytes == 0) return total;

    // An archive is put together afterwards: its arrays are read, and written again.
    const double disk_seconds = seconds_to_write(disk_bytes, names().front());
    total.seconds = overlapped(total.seconds, disk_seconds) + 2 * disk_seconds * archive_bytes / disk_bytes;
    return total;
}

double MapFiles::memory_needed(const Engine& engine) const {
    if (passes().empty()) return 0;
    const double pixels = plan_.window.size().pixels();
    const double tile_samples = std::min<double>(engine.batch_size(), pixels * passes().back() * passes().back());
    // For a store each thread holds a chunk, its image, one that it reads and one that it compresses.
    const double chunk_samples = store_ ? 4.0 * worker_threads() * std::min(1024.0 * 1024, tile_samples) : 0;
    const double tiles =
        (2 * tile_samples + chunk_samples) * static_cast<double>(format_of(plan_.job).sample_bytes() + sizeof(Status));
    return tiles + (pictures_.empty() ? 0 : MapPicture::memory_needed(plan_));
}

}  // namespace pendula
