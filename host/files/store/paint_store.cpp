#include "host/files/store/paint_store.hpp"

#include <cmath>
#include <map>
#include <mutex>

#include "host/base/error.hpp"
#include "host/base/threads.hpp"
#include "host/recipe/identity.hpp"

namespace pendula {
namespace {

// Shares the samples along one side among the pixels.
struct Shrinking {
    std::int64_t first, samples, pixels;

    int begin_of(int pixel) const { return static_cast<int>(first + (pixel * samples + pixels - 1) / pixels); }
    int pixel_of(int sample) const { return static_cast<int>((sample - first) * pixels / samples); }
};

}  // namespace

Recipe cropped(const Recipe& recipe, Rect pixels, const std::optional<std::string>& size) {
    const Draft draft = draft_plan(recipe);
    Window window = draft.window;
    if (pixels.col + pixels.width > window.x.pixels || pixels.row + pixels.height > window.y.pixels) {
        throw InputError("@crop must lie inside the map of {}x{} pixels, but reaches to {},{}", window.x.pixels,
                         window.y.pixels, pixels.col + pixels.width, pixels.row + pixels.height);
    }
    Recipe result = recipe;
    if (pixels == Rect{0, 0, window.x.pixels, window.y.pixels} && !size) return result;

    window = part_of(window, pixels);
    result.set("size", fmt::format("{}x{}", pixels.width, pixels.height));
    result.set("center", window.x.center.text() + "," + window.y.center.text());
    result.set("span", window.x.span.text() + "," + window.y.span.text());
    if (size) result = result.overridden_by({{"size", *size}});

    if (std::fabs(result.size().height - 1.0 * result.size().width * pixels.height / pixels.width) > 1) {
        throw InputError("@size {} would stretch these {}x{} pixels; give the width alone, or @crop another shape",
                         *size, pixels.width, pixels.height);
    }

    const double samples = recipe.number("samples");
    const double per_pixel =
        std::min(samples * pixels.width / result.size().width, samples * pixels.height / result.size().height);
    if (per_pixel < 1) {
        throw InputError("@size must be at most {}x{}, which is all that the store holds there, got {}",
                         samples * pixels.width, samples * pixels.height, *size);
    }
    result.set("samples", fmt::format("{:.0f}", std::min(per_pixel, parameter("samples").most)));

    // It keeps the whole map's plan, and so its values.
    Resolved resolved = resolved_of(draft.recipe);
    resolved.map = identity_of(result);
    resolved.pilot.reset();  // it tells of the whole
    if (resolved.numerics) resolved.numerics->portions = {window.x.portion, window.y.portion};
    result.resolved = resolved;
    return result;
}

StorePainting paint_store(const ZarrStore& store, Rect samples, Size size, const ColourScale& colours,
                          const Control& control) {
    const Shrinking x{samples.col, samples.width, size.width}, y{samples.row, samples.height, size.height};
    StorePainting painting{Image(size)};
    std::mutex mutex;
    std::map<std::pair<int, int>, LightSum> unfinished;  // pixels that lie in more than one chunk

    const auto paint_chunk = [&](Rect rect) {
        thread_local Field values;
        store.read(rect, values);
        for (const auto& [status, is_seen] : {std::pair{Status::failed, &painting.seen.has_failures},
                                              {Status::cannot_exist, &painting.seen.has_no_start}}) {
            if (!std::ranges::contains(values.statuses(), status)) continue;
            const std::scoped_lock lock(mutex);
            *is_seen = true;
        }
        const int end_col = rect.col + rect.width, end_row = rect.row + rect.height;
        std::vector<int> col_edges;
        for (int col = x.pixel_of(rect.col); col <= x.pixel_of(end_col - 1) + 1; ++col)
            col_edges.push_back(x.begin_of(col));
        for (int row = y.pixel_of(rect.row); row <= y.pixel_of(end_row - 1); ++row) {
            const int top = y.begin_of(row), bottom = y.begin_of(row + 1);
            for (int index = 0, col = x.pixel_of(rect.col); index + 1 < std::ssize(col_edges); ++index, ++col) {
                const Rect whole{col_edges[index] - rect.col, top - rect.row, col_edges[index + 1] - col_edges[index],
                                 bottom - top};
                const Rect part = intersection(whole, {0, 0, rect.width, rect.height});
                if (part == whole) {
                    painting.image.at(col, row) = colours.colour_of(values, part);
                    continue;
                }
                const LightSum share = colours.sum(values, part);
                const std::scoped_lock lock(mutex);
                const LightSum sum = unfinished[{col, row}] += share;
                if (sum.count < 1.0 * whole.width * whole.height) continue;
                painting.image.at(col, row) = sum.mean();
                unfinished.erase({col, row});
            }
        }
    };

    const int side = store.chunk_side();
    const int first_col = samples.col / side;
    for (int top = samples.row; top < samples.row + samples.height; top = (top / side + 1) * side) {
        control.report(static_cast<double>(top - samples.row) / samples.height);
        parallel_for((samples.col + samples.width - 1) / side - first_col + 1, 1, [&](int offset) {
            paint_chunk(intersection(samples, store.samples_of({first_col + offset, top / side, 1, 1})));
        });
    }
    return painting;
}

}  // namespace pendula
