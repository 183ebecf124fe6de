#include "host/render/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"

namespace pendula {
namespace {

double pixels_in(Rect rect) {
    return Size{rect.width, rect.height}.pixels();
}

// Cuts tiles from a region one at a time, since an engine asks for larger ones once a GPU has started. Each comes from
// the largest part that is left. That scatters them, which makes the share done a fair guide to the time left.
class Tiler {
  public:
    explicit Tiler(Rect region) { parts_.push(region); }

    bool is_done() const { return parts_.empty(); }

    // Whole rows where they fit.
    Rect next(int most_pixels) {
        Rect tile = parts_.top();
        parts_.pop();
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
            tile = keeps_first ? first : second;
            parts_.push(keeps_first ? second : first);
        }
        return tile;
    }

  private:
    struct IsSmaller {
        bool operator()(Rect a, Rect b) const { return pixels_in(a) < pixels_in(b); }
    };
    std::priority_queue<Rect, std::vector<Rect>, IsSmaller> parts_;
};

// The mirror image of a tile from the first half of the map, less the middle row or column, which is its own image.
Tile reflected(const Tile& tile, Mirror mirror, Size map) {
    Rect kept = tile.rect;
    if (mirror.y) {
        kept.height = std::min(kept.height, map.height / 2 - kept.row);
    } else {
        kept.width = std::min(kept.width, map.width / 2 - kept.col);
    }
    if (kept.width <= 0 || kept.height <= 0) return {};
    const bool is_whole = kept == tile.rect;
    Field part(is_whole ? Size{} : Size{kept.width * tile.samples, kept.height * tile.samples});
    paste(tile.values, part, 0, 0);
    return {mirror_image(kept, mirror, map), tile.samples, mirror_image(is_whole ? tile.values : part, mirror)};
}

}  // namespace

void count_pixels(const Tile& tile, RenderStats& stats) {
    const int samples = tile.samples;
    double lowest = stats.lowest, highest = stats.highest;
    for (int row = 0; row < tile.rect.height; ++row) {
        for (int col = 0; col < tile.rect.width; ++col) {
            bool any_failed = false;
            bool all_infinite = true;
            bool all_out_of_reach = true;
            for (int down = 0; down < samples; ++down) {
                for (int across = 0; across < samples; ++across) {
                    const double value = tile.values.at(col * samples + across, row * samples + down);
                    if (std::isfinite(value)) {
                        lowest = std::min(lowest, value);
                        highest = std::max(highest, value);
                    }
                    any_failed |= std::isnan(value);
                    all_infinite &= std::isinf(value);
                    all_out_of_reach &= value == out_of_reach;
                }
            }
            stats.failed += static_cast<int>(any_failed);
            stats.out_of_reach += static_cast<int>(all_out_of_reach);
            stats.not_by_t_max += static_cast<int>(all_infinite && !all_out_of_reach);
        }
    }
    stats.lowest = lowest;
    stats.highest = highest;
    stats.pixels += static_cast<std::uint64_t>(tile.rect.width) * tile.rect.height;
}

Rect mirror_image(Rect rect, Mirror mirror, Size map) {
    return {mirror.x ? map.width - rect.col - rect.width : rect.col,
            mirror.y ? map.height - rect.row - rect.height : rect.row, rect.width, rect.height};
}

Field mirror_image(const Field& values, Mirror mirror) {
    const auto [width, height] = values.size;
    Field image(values.size);
    for (int row = 0; row < height; ++row) {
        const double* from = &values.at(0, mirror.y ? height - 1 - row : row);
        mirror.x ? std::reverse_copy(from, from + width, &image.at(0, row))
                 : std::copy(from, from + width, &image.at(0, row));
    }
    return image;
}

std::string RenderStats::remark(const Draft& plan) const {
    if (pixels > 0 && out_of_reach == pixels) return "no start in this window has the energy to flip";
    if (2 * not_by_t_max > pixels) {
        return message("{:.0f} % of the window outlasts @t-max {:g}; a longer one may show more",
                       100.0 * static_cast<double>(not_by_t_max) / static_cast<double>(pixels),
                       plan.job.schedule.t_max);
    }
    if (pixels < 2 || failed + out_of_reach + not_by_t_max > 0 || highest - lowest > 1e-4 * std::fabs(highest))
        return "";
    const bool has_events = plan.settings.measure->kind == ValueKind::event_time;
    return fmt::format("the map is flat, at {:.5g}; {}", highest,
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
    const Window& window = plan.window;
    const Starts starts = window.starts(plan.setup, region, samples);

    RenderStats stats;
    const auto deliver = [&](const Tile& tile) {
        if (tile.values.cells.empty()) return;
        count_pixels(tile, stats);
        sink(tile);
    };

    double done = 0;
    for (Tiler tiler(region); !tiler.is_done();) {
        const Rect rect = tiler.next(std::max(1, static_cast<int>(engine.batch_size()) / (samples * samples)));
        const double share = pixels_in(rect) / pixels_in(region);
        Tile tile{rect, samples, Field({rect.width * samples, rect.height * samples})};
        const Source source = starts.source(plan.prefix())
                                  .part((rect.col - region.col) * samples, (rect.row - region.row) * samples,
                                        rect.width * samples, rect.height * samples);

        const Stopwatch stopwatch;
        stats.steps += engine.run(plan.job, source, tile.values.cells, control.part(done, share));
        stats.seconds += stopwatch.seconds();

        done += share;
        deliver(tile);
        if (mirror.holds()) deliver(reflected(tile, mirror, window.size()));
    }
    return stats;
}

Field render_field(const Plan& plan, Engine& engine, const Control& control) {
    Field field(plan.window.size());
    const auto store = [&](const Tile& tile) { paste(tile.values, field, tile.rect.col, tile.rect.row); };
    render(plan, engine, whole(plan), 1, store, control);
    return field;
}

Setup setup_at(const Plan& plan, Pixel pixel) {
    return sample(plan.window.starts(plan.setup, {pixel.col, pixel.row, 1, 1}).source(), 0);
}

std::vector<double> render_pixels(const Plan& plan, Engine& engine, const std::vector<Pixel>& pixels,
                                  const Control& control) {
    for (const Pixel pixel : pixels) {
        if (!whole(plan).contains(pixel))
            throw std::invalid_argument(fmt::format("the pixel {},{} lies outside the map", pixel.col, pixel.row));
    }
    std::vector<Setup> samples(pixels.size());
    std::ranges::transform(pixels, samples.begin(), [&](Pixel pixel) { return setup_at(plan, pixel); });
    std::vector<double> values(pixels.size());
    engine.run(plan.job, Starts(samples).source(plan.prefix()), values, control);
    return values;
}

}  // namespace pendula
