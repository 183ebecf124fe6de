// Computes a plan's values, tile by tile, in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "host/plan/plan.hpp"
#include "host/render/field.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

struct Tile {
    Rect rect;        // in pixels of the map
    int samples = 1;  // along each side of a pixel
    Field values;     // one a sample
};

// Several threads call it at once, for tiles that do not overlap.
using TileSink = std::function<void(const Tile&)>;

// Which of these a map holds. Only those get a key.
struct RareStatuses {
    bool has_failures = false, has_no_start = false;
};

struct RenderStats {
    std::uint64_t steps = 0;  // RK4 steps taken
    double seconds = 0;       // in the engine
    std::uint64_t pixels = 0;

    // Pixels with at least one sample of that kind; pixels in which all samples are of that kind.
    std::uint64_t failed = 0, escapes = 0, cannot_exist = 0;
    std::uint64_t cannot_flip = 0, not_by_t_max = 0;

    double lowest = infinity, highest = -infinity;  // in the channel shown; followed only while the map is flat

    RenderStats& operator+=(const RenderStats& other);
    bool is_flat(const Draft& plan) const;
    RareStatuses rare_statuses() const { return {failed > 0, cannot_exist > 0}; }

    // Explains a picture that is emptier than its maker may expect; usually empty.
    std::string remark(const Draft& plan) const;

    // Throws when every pixel has failed.
    void check_shows_something(const Draft& plan) const;
};

// Hands every pixel of `region` to the sink once, in no particular order. The engine computes a tile while the pool
// deals with the last. Throws `Cancelled` when stopped.
RenderStats render(const Plan& plan, Engine& engine, Rect region, int samples, const TileSink& sink,
                   const Control& control = {});

Rect whole(const Draft& plan);

// The first stage of that: fills a tile whose `rect` and `samples` are set, from the starts of a region that holds it.
RenderStats compute_tile(const Plan& plan, Engine& engine, const Starts& starts, Rect region, Tile& tile,
                         const Control& control);

// The second: hands a tile to the sink in parallel pieces, each with its mirror image if that is wanted.
RenderStats deliver(const Tile& tile, const Draft& plan, bool with_mirror, const TileSink& sink);

RenderStats count_pixels(const Tile& tile, const Draft& plan);

// For a field of the whole map.
TileSink pasting_into(Field& field);

// The whole map, one sample a pixel.
Field render_field(const Plan& plan, Engine& engine, const Control& control = {});

Setup setup_at(const Plan& plan, Pixel pixel);

// The values at the centres of some pixels.
Results render_pixels(const Plan& plan, Engine& engine, const std::vector<Pixel>& pixels, const Control& control = {});

}  // namespace pendula
