#include "kernels/cpu/feed.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace pendula {

Feed::Feed(std::uint32_t samples, int workers)
    : samples_(samples),
      chunk_size_(std::clamp(samples / (256U * workers), 1U, 128U)),
      chunks_((samples + chunk_size_ - 1) / chunk_size_),
      stride_(scattering_stride(chunks_)) {}

Feed::Chunk Feed::claim() {
    const std::uint32_t turn = claimed_++;
    if (turn >= chunks_) return {};
    const auto begin = static_cast<std::uint32_t>(turn * stride_ % chunks_) * chunk_size_;
    return {begin, std::min(begin + chunk_size_, samples_)};
}

bool Feed::report(double samples) {
    done_ += samples;
    return !abandoned_;
}

std::uint64_t scattering_stride(std::uint64_t count) {
    auto stride = static_cast<std::uint64_t>(static_cast<double>(count) / std::numbers::phi);
    while (std::gcd(stride, count) != 1) ++stride;
    return stride;
}

}  // namespace pendula
