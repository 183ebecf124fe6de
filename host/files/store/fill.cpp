#include "host/files/store/fill.hpp"

#include <algorithm>

#include "host/base/threads.hpp"
#include "host/tune/planner.hpp"
#include "kernels/cpu/feed.hpp"

namespace pendula {
namespace {

class StoreFiller {
  public:
    StoreFiller(const ZarrStore& store, const Plan& plan, Engine& engine, Ranks& ranks)
        : store_(store), plan_(plan.at_size(store.size())), engine_(engine), ranks_(ranks) {}

    // Chunks that lie wholly in the mirrored half are copied from the other half, once that is done.
    RenderStats fill(const Control& control) {
        const auto [cols, rows] = store_.chunks();
        const auto first_half = [&](int samples) {
            return ((samples + 1) / 2 + store_.chunk_side() - 1) / store_.chunk_side();
        };
        Rect computed{0, 0, cols, rows};
        Rect copied;
        if (plan_.mirror.y) {
            computed.height = first_half(store_.size().height);
            copied = {0, computed.height, cols, rows - computed.height};
        } else if (plan_.mirror.x) {
            computed.width = first_half(store_.size().width);
            copied = {computed.width, 0, cols - computed.width, rows};
        }

        // Blocks are sized once, so any GPUs must have started. No map of so many samples is quick.
        while (store_.size().pixels() / ranks_.size > 3e7 && engine_.warm_up(plan_.job, infinity)) {
        }

        // A block is a run of chunks that keeps an engine busy, but leaves each rank many to take.
        std::array batch{std::uint64_t{engine_.batch_size()}};
        ranks_.sum(batch);
        const double chunks_a_batch =
            static_cast<double>(batch[0]) / ranks_.size / Size{store_.chunk_side(), store_.chunk_side()}.pixels();
        const double fair_share = 1.0 * computed.width * computed.height / (ranks_.size == 1 ? 8 : 32 * ranks_.size);
        const int run = std::clamp(static_cast<int>(std::min(chunks_a_batch, fair_share)), 1, cols);

        in_blocks(computed, run, control.part(0, 0.98),
                  [&](Rect rect, const Control& part) { return compute(rect, part); });
        in_blocks(copied, ranks_.size == 1 ? run : 1, control.part(0.98, 0.02),
                  [&](Rect rect, const Control&) { return reflect(rect); });

        store_.folder().check_is_ours();

        std::array counts{stats_.steps, stats_.pixels, stats_.failed, stats_.cannot_flip, stats_.not_by_t_max};
        ranks_.sum(counts);
        return {counts[0], stats_.seconds, counts[1], counts[2], counts[3], counts[4], stats_.lowest, stats_.highest};
    }

  private:
    template <class Produce>
    void in_blocks(Rect chunks, int run, const Control& control, const Produce& produce) {
        const int across = (chunks.width + run - 1) / run;
        const std::uint64_t count = static_cast<std::uint64_t>(across) * chunks.height;
        const std::uint64_t stride = count == 0 ? 0 : scattering_stride(count);
        ranks_.share(count, [&](std::uint64_t turn) {
            const std::uint64_t index = turn * stride % count;
            const int row = chunks.row + static_cast<int>(index / across);
            int first = chunks.col + static_cast<int>(index % across) * run;
            int end = std::min(first + run, chunks.col + chunks.width);
            while (first < end && counts_as_done(first, row)) ++first;
            while (first < end && counts_as_done(end - 1, row)) --end;
            const double share = 1 / static_cast<double>(count);
            if (first == end) return control.report(static_cast<double>(turn) * share);

            const Rect rect = store_.samples_of({first, row, end - first, 1});
            const Tile tile{rect, 1, produce(rect, control.part(static_cast<double>(turn) * share, share))};
            count_pixels(tile, plan_, stats_);
            parallel_for(end - first, 1, [&](int offset) { store_.write(first + offset, row, tile.values, rect); });
        });
    }

    // Reads a chunk that an earlier run may have left, and counts its pixels if it is sound.
    bool counts_as_done(int col, int row) {
        std::optional<Field> values = store_.sound_chunk(col, row);
        if (!values) return false;
        count_pixels({store_.samples_of({col, row, 1, 1}), 1, std::move(*values)}, plan_, stats_);
        return true;
    }

    Field compute(Rect rect, const Control& control) {
        Field values(format_of(plan_.job), {rect.width, rect.height});
        const auto keep = [&](const Tile& tile) {
            paste(tile.values, values, tile.rect.col - rect.col, tile.rect.row - rect.row);
        };
        const RenderStats stats = render(plan_, engine_, rect, 1, keep, control);
        stats_.steps += stats.steps;
        stats_.seconds += stats.seconds;
        return values;
    }

    Field reflect(Rect rect) const {
        const Rect source = mirror_image(rect, plan_.mirror, store_.size());
        store_.folder().check_is_ours();
        Field image;
        mirror_image(store_.read(source), {rect.width, rect.height}, plan_, image);
        return image;
    }

    const ZarrStore& store_;
    Plan plan_;  // with one pixel a sample
    Engine& engine_;
    Ranks& ranks_;
    RenderStats stats_;
};

}  // namespace

RenderStats fill_store(const ZarrStore& store, const Plan& plan, Engine& engine, Ranks& ranks, const Control& control) {
    std::array token{store.folder().token()};
    ranks.sum(token);
    return StoreFiller(store, plan, engine, ranks).fill(control);
}

void help_fill_store(const std::filesystem::path& path, Engine& engine, Ranks& ranks) {
    std::array<std::uint64_t, 1> token{};  // the sum is the leader's, and comes once that has claimed the store
    ranks.sum(token);
    const ZarrStore store = ZarrStore::join(path, token[0]);
    StoreFiller(store, make_plan(store.recipe()), engine, ranks).fill({});
}

}  // namespace pendula
