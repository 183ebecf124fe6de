#include "host/files/store/resume.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/text.hpp"
#include "host/render/render.hpp"

namespace pendula {
namespace {

struct Comparison {
    bool is_finished = true;
    bool is_same = true;
};

Comparison compared(const ZarrStore& store, const Plan& plan, Engine& engine, const Control& control) {
    constexpr double enough_samples = 1e6;  // a smaller store is compared whole
    const int rows_apart = std::clamp(static_cast<int>(std::min(store.size().pixels() / enough_samples, 1e6)), 1, 64);
    Comparison result;
    for (int index = 0; index < store.chunks().pixels(); ++index) {
        control.report(index / store.chunks().pixels());
        const Rect chunk{index % store.chunks().width, index / store.chunks().width, 1, 1};
        const std::optional<Field> stored = store.sound_chunk(chunk.col, chunk.row);
        result.is_finished = result.is_finished && stored;
        if (!stored) continue;

        const Rect rect = store.samples_of(chunk);
        const auto compare = [&, &values = *stored](const Tile& tile) {
            Field part(values.format(), tile.values.size);
            paste(values, part, rect.col - tile.rect.col, rect.row - tile.rect.row);
            if (part != tile.values) result.is_same = false;  // a single row comes on one thread, so this cannot race
        };
        for (int row = 0; row < rect.height && result.is_same; row += rows_apart)
            render(plan, engine, {rect.col, rect.row + row, rect.width, 1}, 1, compare, {control.stop});
    }
    return result;
}

bool has_same_picture_settings(const Recipe& a, const Recipe& b) {
    return std::ranges::all_of(a.schema(), [&](const Parameter& each) {
        return each.group != Group::picture || a.text(each.name) == b.text(each.name);
    });
}

}  // namespace

bool adopt_plan(ZarrStore& store, const Plan& plan, Engine& engine, const Control& control,
                const std::function<void(const std::string&)>& warn) {
    if (store.has_whole_plan()) {
        if (!has_same_picture_settings(store.recipe(), plan.recipe)) store.record(plan.recipe);
        return true;
    }
    const auto [is_finished, is_same] = compared(store, plan.at_size(store.size()), engine, control);
    if (!is_same && is_finished) return false;
    if (!is_same) {
        warn(fmt::format("{} was begun under a shared prefix that it did not record, so it is begun again",
                         in_quotes(store.folder().path().string())));
        store.clear();
    }
    store.record(plan.recipe);
    return true;
}

}  // namespace pendula
