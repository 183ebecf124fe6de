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
// False if nothing is left.
bool reflect(const Tile& tile, const Plan& plan, Tile& image) {
    const Size map = plan.window.size();
    Rect kept = tile.rect;
    if (plan.mirror.y) {
        kept.height = std::min(kept.height, map.height / 2 - kept.row);
    } else {
        kept.width = std::min(kept.width, map.width / 2 - kept.col);
    }
    if (kept.width <= 0 || kept.height <= 0) return false;
    image.rect = mirror_image(kept, plan.mirror, map);
    mirror_image(tile.values, {kept.width * tile.samples, kept.height * tile.samples}, plan, image.values);
    return true;
}

constexpr unsigned bit_of(Status status) {
    return 1U << std::to_underlying(status);
}

}  // namespace

void count_pixels(const Tile& tile, const Draft& plan, RenderStats& stats) {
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
            stats.cannot_flip += seen == bit_of(Status::cannot_flip) ? 1 : 0;
            stats.not_by_t_max += (seen & ~bit_of(Status::cannot_flip)) == bit_of(Status::not_by_t_max) ? 1 : 0;
        }
    }
    double lowest = stats.lowest, highest = stats.highest;
    for (std::size_t i = 0; i < field.count(); ++i) {
        if (field.status(i) != Status::ok) continue;
        lowest = std::min(lowest, field.value(i, plan.picture.channel));
        highest = std::max(highest, field.value(i, plan.picture.channel));
    }
    stats.lowest = lowest;
    stats.highest = highest;
    stats.pixels += static_cast<std::uint64_t>(tile.rect.width) * tile.rect.height;
}

std::string RenderStats::remark(const Draft& plan) const {
    if (pixels > 0 && cannot_flip == pixels) return "no start in this window has the energy to flip";
    if (2 * not_by_t_max > pixels) {
        return message("{:.0f} % of the window outlasts @t-max {:g}; a longer one may show more",
                       100.0 * static_cast<double>(not_by_t_max) / static_cast<double>(pixels),
                       plan.job.schedule.t_max);
    }
    if (pixels < 2 || failed + cannot_flip + not_by_t_max > 0 ||
        highest - lowest > plan.flat_share() * std::fabs(highest))
        return "";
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
        count_pixels(tile, plan, stats);
        sink(tile);
    };

    double done = 0;
    Tile tile{.samples = samples}, image{.samples = samples};  // their memory is used again
    for (Tiler tiler(region); !tiler.is_done();) {
        const Rect rect = tiler.next(std::max(1, static_cast<int>(engine.batch_size()) / (samples * samples)));
        const double share = pixels_in(rect) / pixels_in(region);
        tile.rect = rect;
        tile.values.size = {rect.width * samples, rect.height * samples};
        const Source source = starts.source(plan.prefix())
                                  .part((rect.col - region.col) * samples, (rect.row - region.row) * samples,
                                        rect.width * samples, rect.height * samples);

        const Stopwatch stopwatch;
        stats.steps += engine.run(plan.job, source, tile.values, control.part(done, share));
        stats.seconds += stopwatch.seconds();

        done += share;
        deliver(tile);
        if (mirror.holds() && reflect(tile, plan, image)) deliver(image);
    }
    return stats;
}

Field render_field(const Plan& plan, Engine& engine, const Control& control) {
    Field field(format_of(plan.job), plan.window.size());
    const auto store = [&](const Tile& tile) { paste(tile.values, field, tile.rect.col, tile.rect.row); };
    render(plan, engine, whole(plan), 1, store, control);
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
