#include "host/render/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <queue>
#include <stack>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"

namespace pendula {
namespace {

double pixels_in(Rect rect) {
    return Size{rect.width, rect.height}.pixels();
}

// Cuts tiles from a region one at a time, since an engine asks for larger ones once a GPU has started. Each comes from
// the largest part that is left. That scatters them, which makes the share done a fair guide to the time left. Only
// small parts are finished before any other, so that few bands of a picture are unfinished at once.
class Tiler {
  public:
    explicit Tiler(Rect region) : small_(pixels_in(region) / 32) { parts_.push(region); }

    bool is_done() const { return parts_.empty() && small_parts_.empty(); }

    // Whole rows where they fit.
    Rect next(int most_pixels) {
        Rect tile = small_parts_.empty() ? parts_.top() : small_parts_.top();
        small_parts_.empty() ? parts_.pop() : small_parts_.pop();
        for (bool keeps_first = false; pixels_in(tile) > most_pixels; keeps_first = !keeps_first) {
            const bool cuts_rows = tile.height > 1;
            const auto [start, length] =
                cuts_rows ? std::pair{&Rect::row, &Rect::height} : std::pair{&Rect::col, &Rect::width};
            const int most = std::max(1, cuts_rows ? most_pixels / tile.width : most_pixels);
            const int tiles = (tile.*length + most - 1) / most;
            Rect first = tile, second = tile;
            first.*length = static_cast<int>(std::int64_t{tile.*length} * (tiles / 2) / tiles);
            second.*start += first.*length;
            second.*length -= first.*length;
            const Rect rest = keeps_first ? second : first;
            pixels_in(tile) <= small_ ? small_parts_.push(rest) : parts_.push(rest);
            tile = keeps_first ? first : second;
        }
        return tile;
    }

  private:
    struct IsSmaller {
        bool operator()(Rect a, Rect b) const { return pixels_in(a) < pixels_in(b); }
    };
    std::priority_queue<Rect, std::vector<Rect>, IsSmaller> parts_;
    std::stack<Rect> small_parts_;
    double small_;  // pixels
};

// The mirror image of a tile from the first half of the map, less the middle row or column, which is its own image.
// False if nothing is left.
bool reflect(const Tile& tile, const Draft& plan, Tile& image) {
    const Size map = plan.window.size();
    Rect kept = tile.rect;
    if (plan.mirror.y) {
        kept.height = std::min(kept.height, map.height / 2 - kept.row);
    } else {
        kept.width = std::min(kept.width, map.width / 2 - kept.col);
    }
    if (kept.width <= 0 || kept.height <= 0) return false;
    image.samples = tile.samples;
    image.rect = mirror_image(kept, plan.mirror, map);
    mirror_image(tile.values, {kept.width * tile.samples, kept.height * tile.samples}, plan, image.values);
    return true;
}

constexpr unsigned bit_of(Status status) {
    return 1U << std::to_underlying(status);
}

// Several samples a pixel.
void count_mixed_pixels(const Tile& tile, RenderStats& stats) {
    const Field& field = tile.values;
    const int samples = tile.samples;
    for (int row = 0; row < tile.rect.height; ++row) {
        for (int col = 0; col < tile.rect.width; ++col) {
            unsigned seen = 0;
            for (int down = 0; down < samples; ++down) {
                for (const Status status :
                     field.statuses().subspan(field.index(col * samples, row * samples + down), samples))
                    seen |= bit_of(status);
            }
            stats.failed += (seen & bit_of(Status::failed)) != 0 ? 1 : 0;
            stats.escapes += (seen & bit_of(Status::escapes)) != 0 ? 1 : 0;
            stats.cannot_exist += (seen & bit_of(Status::cannot_exist)) != 0 ? 1 : 0;
            stats.cannot_flip += seen == bit_of(Status::cannot_flip) ? 1 : 0;
            stats.not_by_t_max += (seen & ~bit_of(Status::cannot_flip)) == bit_of(Status::not_by_t_max) ? 1 : 0;
        }
    }
}

// Sums in bytes, of which a vector holds the most.
std::uint64_t count_of(Status wanted, std::span<const Status> statuses) {
    constexpr std::size_t run = 128;
    std::uint64_t total = 0;
    for (; statuses.size() >= run; statuses = statuses.subspan(run)) {
        std::uint8_t count = 0;
        for (const Status status : statuses.first<run>()) count += status == wanted ? 1 : 0;
        total += count;
    }
    return total + std::ranges::count(statuses, wanted);
}

}  // namespace

RenderStats count_pixels(const Tile& tile, const Draft& plan) {
    const Field& field = tile.values;
    RenderStats stats{.pixels = static_cast<std::uint64_t>(tile.rect.width) * tile.rect.height};
    if (tile.samples > 1) {
        count_mixed_pixels(tile, stats);
    } else {
        stats.failed = count_of(Status::failed, field.statuses());
        if (plan.settings.model->is_typed()) {
            stats.escapes = count_of(Status::escapes, field.statuses());
            stats.cannot_exist = count_of(Status::cannot_exist, field.statuses());
        }
        stats.cannot_flip = count_of(Status::cannot_flip, field.statuses());
        stats.not_by_t_max = count_of(Status::not_by_t_max, field.statuses());
    }
    for (std::size_t i = 0; i < field.count() && stats.is_flat(plan); ++i) {
        if (field.status(i) != Status::ok) continue;
        stats.lowest = std::min(stats.lowest, field.value(i, plan.picture.channel));
        stats.highest = std::max(stats.highest, field.value(i, plan.picture.channel));
    }
    return stats;
}

bool RenderStats::is_flat(const Draft& plan) const {
    return failed + cannot_flip + not_by_t_max == 0 && highest - lowest <= plan.flat_share() * std::fabs(highest);
}

RenderStats& RenderStats::operator+=(const RenderStats& other) {
    steps += other.steps;
    seconds += other.seconds;
    pixels += other.pixels;
    failed += other.failed;
    escapes += other.escapes;
    cannot_exist += other.cannot_exist;
    cannot_flip += other.cannot_flip;
    not_by_t_max += other.not_by_t_max;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    return *this;
}

std::string RenderStats::remark(const Draft& plan) const {
    if (pixels > 0 && cannot_flip == pixels) return "no start in this window has the energy to flip";
    if (escapes + cannot_exist > 0) {
        std::vector<std::string> parts;
        if (escapes > 0) parts.push_back(fmt::format("{} of {} pixels escape to infinity", escapes, pixels));
        if (cannot_exist > 0)
            parts.push_back(
                fmt::format("the equations have no value at the start of {} of {} pixels", cannot_exist, pixels));
        return join(parts, "; ");
    }
    if (2 * not_by_t_max > pixels) {
        return message("{:.0f} % of the window outlasts @t-max {:g}; a longer one may show more",
                       100.0 * static_cast<double>(not_by_t_max) / static_cast<double>(pixels),
                       plan.job.schedule.t_max);
    }
    if (pixels < 2 || !is_flat(plan)) return "";
    const bool has_events = plan.settings.measure->kind == ValueKind::event_time;
    return fmt::format("the map is flat, at {:.5g}; {}", plan.shown_channel().shown(highest),
                       has_events ? "a narrow window shows detail only when it is centred on some"
                                  : message("a longer @t-max or a wider window may show more"));
}

void RenderStats::check_shows_something(const Draft& plan) const {
    if (failed == 0 || failed < pixels) return;
    throw Error("the integration failed in every pixel, so there is no picture; @dt {:g} is far too long",
                plan.job.schedule.dt);
}

Rect whole(const Draft& plan) {
    return {0, 0, plan.window.x.pixels, plan.window.y.pixels};
}

RenderStats compute_tile(const Plan& plan, Engine& engine, const Starts& starts, Rect region, Tile& tile,
                         const Control& control) {
    const auto [col, row, width, height] = tile.rect;
    const int samples = tile.samples;
    tile.values.size = {width * samples, height * samples};
    const Source source =
        starts.source(plan.prefix())
            .part((col - region.col) * samples, (row - region.row) * samples, width * samples, height * samples);
    const Stopwatch stopwatch;
    const std::uint64_t steps = engine.run(plan.job, source, tile.values, control);
    return {steps, stopwatch.seconds()};
}

RenderStats deliver(const Tile& tile, const Draft& plan, bool with_mirror, const TileSink& sink) {
    constexpr int piece_samples = 1 << 16;  // a piece and its image stay in a core's cache
    const Field& values = tile.values;
    const int rows = std::max(1, piece_samples / values.size.width / tile.samples);
    std::mutex mutex;
    RenderStats stats;
    parallel_for((tile.rect.height + rows - 1) / rows, 1, [&](int index) {
        thread_local Tile piece, image;
        piece.samples = tile.samples;
        piece.rect = intersection(tile.rect, {tile.rect.col, tile.rect.row + index * rows, tile.rect.width, rows});
        piece.values.reshape(values.format(), {values.size.width, piece.rect.height * tile.samples});
        paste(values, piece.values, 0, -index * rows * tile.samples);

        RenderStats counts = count_pixels(piece, plan);
        sink(piece);
        if (with_mirror && reflect(piece, plan, image)) {
            counts += count_pixels(image, plan);
            sink(image);
        }
        const std::scoped_lock lock(mutex);
        stats += counts;
    });
    return stats;
}

RenderStats render(const Plan& plan, Engine& engine, Rect region, int samples, const TileSink& sink,
                   const Control& control) {
    if (region.width < 1 || region.height < 1 || intersection(region, whole(plan)) != region || samples < 1)
        throw std::invalid_argument(
            "render needs a region of the map that holds pixels, and at least one sample in each");
    const Mirror mirror = region == whole(plan) ? plan.mirror : Mirror{};
    if (mirror.y) {
        region.height = (region.height + 1) / 2;
    } else if (mirror.x) {
        region.width = (region.width + 1) / 2;
    }
    const Starts starts = plan.window.starts(plan.setup, region, samples);

    RenderStats computed, delivered;
    std::array<Tile, 2> tiles;  // one for each stage, by turns
    SecondStage delivery;
    double done = 0;
    Tiler tiler(region);
    for (int turn = 0; !tiler.is_done(); turn = 1 - turn) {
        Tile& tile = tiles.at(turn);
        tile.samples = samples;
        tile.rect = tiler.next(std::max(1, static_cast<int>(engine.batch_size()) / (samples * samples)));
        const double share = pixels_in(tile.rect) / pixels_in(region);
        computed += compute_tile(plan, engine, starts, region, tile, control.part(done, share));
        done += share;
        delivery.start([&] { delivered += deliver(tile, plan, mirror.holds(), sink); });
    }
    delivery.wait();
    return computed += delivered;
}

TileSink pasting_into(Field& field) {
    return [&field](const Tile& tile) {
        paste(tile.values, field, tile.rect.col * tile.samples, tile.rect.row * tile.samples);
    };
}

Field render_field(const Plan& plan, Engine& engine, const Control& control) {
    Field field(format_of(plan.job), plan.window.size());
    render(plan, engine, whole(plan), 1, pasting_into(field), control);
    return field;
}

Setup setup_at(const Plan& plan, Pixel pixel) {
    return sample(plan.window.starts(plan.setup, {pixel.col, pixel.row, 1, 1}).source(), 0);
}

Results render_pixels(const Plan& plan, Engine& engine, const std::vector<Pixel>& pixels, const Control& control) {
    std::vector<Setup> samples;
    for (const Pixel pixel : pixels) {
        if (!whole(plan).contains(pixel))
            throw std::invalid_argument(fmt::format("the pixel {},{} lies outside the map", pixel.col, pixel.row));
        samples.push_back(setup_at(plan, pixel));
    }
    Results values;
    engine.run(plan.job, Starts(samples).source(plan.prefix()), values, control);
    return values;
}

}  // namespace pendula
