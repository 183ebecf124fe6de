#include "host/files/store/fill.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <vector>

#include "host/base/threads.hpp"
#include "host/tune/planner.hpp"
#include "kernels/cpu/feed.hpp"

namespace pendula {
namespace {

class StoreFiller {
  public:
    StoreFiller(const ZarrStore& store, const Plan& plan, Engine& engine, Ranks& ranks)
        : store_(store), plan_(plan.at_size(store.size())), engine_(engine), ranks_(ranks) {}

    // Chunks that lie wholly in the mirrored half are copied from the other half: at once where chunks mirror onto
    // chunks, and otherwise once that half is done.
    RenderStats fill(const Control& control) {
        const auto [cols, rows] = store_.chunks();
        const auto first_half = [&](int samples) {
            return ((samples + 1) / 2 + store_.chunk_side() - 1) / store_.chunk_side();
        };
        Rect computed{0, 0, cols, rows};
        if (plan_.mirror.y) {
            computed.height = first_half(store_.size().height);
            copied_ = {0, computed.height, cols, rows - computed.height};
        } else if (plan_.mirror.x) {
            computed.width = first_half(store_.size().width);
            copied_ = {computed.width, 0, cols - computed.width, rows};
        }

        // Blocks are sized once, so any GPUs must have started. No map of so many samples is quick.
        while (store_.size().pixels() / ranks_.size > 3e7 && engine_.warm_up(plan_.job, infinity)) {
        }

        // A block is a run of chunks that keeps an engine and the pool busy, but leaves each rank many to take.
        // All ranks must cut alike, so they go by their means.
        std::array batch{std::uint64_t{engine_.batch_size()}, static_cast<std::uint64_t>(worker_threads())};
        ranks_.sum(batch);
        const double chunks_a_batch =
            static_cast<double>(batch[0]) / ranks_.size / Size{store_.chunk_side(), store_.chunk_side()}.pixels();
        const double fair_share = 1.0 * computed.width * computed.height / (ranks_.size == 1 ? 8 : 32 * ranks_.size);
        const int run =
            std::clamp(static_cast<int>(
                           std::min(std::max(chunks_a_batch, static_cast<double>(batch[1]) / ranks_.size), fair_share)),
                       1, cols);

        is_copied_.resize(static_cast<std::size_t>(cols) * rows);
        in_blocks(computed, run, false, control.part(0, 0.98));
        ranks_.sum(is_copied_);  // which also waits until every rank has written its chunks
        in_blocks(copied_, ranks_.size == 1 ? run : 1, true, control.part(0.98, 0.02));

        std::array counts{stats_.steps,        stats_.pixels,      stats_.failed,      stats_.escapes,
                          stats_.cannot_exist, stats_.cannot_flip, stats_.not_by_t_max};
        store_.folder().check_is_ours();  // before the last sum, after which the leader may let go of the store
        ranks_.sum(counts);
        return {counts[0], stats_.seconds, counts[1], counts[2],     counts[3],
                counts[4], counts[5],      counts[6], stats_.lowest, stats_.highest};
    }

  private:
    // A block is computed, or read for its mirror image, while the pool writes the last.
    void in_blocks(Rect chunks, int run, bool is_mirrored, const Control& control) {
        const int across = (chunks.width + run - 1) / run;
        const std::uint64_t count = static_cast<std::uint64_t>(across) * chunks.height;
        const std::uint64_t stride = count == 0 ? 0 : scattering_stride(count);
        SecondStage writing;
        int side = 0;
        ranks_.share(count, [&](std::uint64_t turn) {
            const std::uint64_t index = turn * stride % count;
            const Rect block = intersection(chunks, {chunks.col + static_cast<int>(index % across) * run,
                                                     chunks.row + static_cast<int>(index / across), run, 1});
            const double share = 1 / static_cast<double>(count);
            control.report(static_cast<double>(turn) * share);
            const Rect missing = missing_part(block);
            if (missing.width == 0) return;

            Tile& tile = tiles_.at(side ^= 1);
            tile.rect = store_.samples_of(missing);
            if (is_mirrored) {
                tile.rect = mirror_image(tile.rect, plan_.mirror, store_.size());
                store_.folder().check_is_ours();
            } else {
                add(compute_tile(plan_, engine_, plan_.window.starts(plan_.setup, tile.rect), tile.rect, tile,
                                 control.part(static_cast<double>(turn) * share, share)));
            }
            writing.start([this, &tile, missing, is_mirrored] {
                if (is_mirrored) store_.read(tile.rect, tile.values);
                parallel_for(missing.width, 1,
                             [&](int offset) { write_chunk(missing.col + offset, missing.row, tile, is_mirrored); });
            });
        });
        writing.wait();
    }

    // A block, less the sound chunks that an earlier run has left at its ends. Their pixels are counted.
    Rect missing_part(Rect block) {
        std::vector<std::optional<RenderStats>> sound(block.width);
        parallel_for(block.width, 1, [&](int offset) {
            if (is_copied(block.col + offset, block.row) != 0)
                sound[offset].emplace();
            else if (std::optional<Field> values = store_.sound_chunk(block.col + offset, block.row))
                sound[offset] = count_pixels(
                    {store_.samples_of({block.col + offset, block.row, 1, 1}), 1, std::move(*values)}, plan_);
        });
        int first = 0, end = block.width;
        while (first < end && sound[first]) add(*sound[first++]);
        while (first < end && sound[end - 1]) add(*sound[--end]);
        return {block.col + first, block.row, end - first, 1};
    }

    // From a tile that holds its samples, or their mirror image.
    void write_chunk(int col, int row, const Tile& tile, bool is_mirrored) {
        if (is_copied(col, row) != 0) return;
        thread_local Tile part, image;
        const Rect samples = store_.samples_of({col, row, 1, 1});
        part.rect = is_mirrored ? mirror_image(samples, plan_.mirror, store_.size()) : samples;
        part.values.reshape(tile.values.format(), {samples.width, samples.height});
        paste(tile.values, part.values, tile.rect.col - part.rect.col, tile.rect.row - part.rect.row);
        if (!is_mirrored) write(part);

        image.rect = mirror_image(part.rect, plan_.mirror, store_.size());
        const Pixel chunk = chunk_of(image);
        if (!copied_.contains(chunk) || image.rect != store_.samples_of({chunk.col, chunk.row, 1, 1})) return;
        mirror_image(part.values, part.values.size, plan_, image.values);
        write(image);
        is_copied(chunk.col, chunk.row) = 1;
    }

    void write(const Tile& samples) {
        add(count_pixels(samples, plan_));
        store_.write(chunk_of(samples).col, chunk_of(samples).row, samples.values);
    }

    Pixel chunk_of(const Tile& samples) const {
        return {samples.rect.col / store_.chunk_side(), samples.rect.row / store_.chunk_side()};
    }
    std::uint64_t& is_copied(int col, int row) {
        return is_copied_[static_cast<std::size_t>(row) * store_.chunks().width + col];
    }

    void add(const RenderStats& more) {
        const std::scoped_lock lock(mutex_);
        stats_ += more;
    }

    const ZarrStore& store_;
    Plan plan_;  // with one pixel a sample
    Engine& engine_;
    Ranks& ranks_;
    Rect copied_;                           // the chunks of the mirrored half
    std::vector<std::uint64_t> is_copied_;  // for each chunk: 1 once this run has written it as an image
    std::array<Tile, 2> tiles_;             // one for each stage, by turns
    std::mutex mutex_;                      // guards the next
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
