// Shares a batch's samples among worker threads, and collects their progress.
#pragma once

#include <atomic>
#include <cstdint>

namespace pendula {

class Feed {
  public:
    struct Chunk {
        std::uint32_t begin = 0, end = 0;
    };

    Feed(std::uint32_t samples, int workers);

    // The next run of indices; empty when none is left. Runs come in a scattered order, so that the share finished
    // is a fair estimate of the share of the time.
    Chunk claim();

    // Adds progress, in samples. Returns false once the batch has been abandoned.
    bool report(double samples);

    void abandon() { abandoned_ = true; }
    double share_done() const { return done_ / samples_; }

  private:
    std::uint32_t samples_;
    std::uint32_t chunk_size_;
    std::uint32_t chunks_;
    std::uint64_t stride_;
    std::atomic<std::uint32_t> claimed_ = 0;
    std::atomic<double> done_ = 0;
    std::atomic<bool> abandoned_ = false;
};

// A stride whose multiples, modulo `count`, visit every index once and are evenly spread at every stage.
std::uint64_t scattering_stride(std::uint64_t count);

}  // namespace pendula
