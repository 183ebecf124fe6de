#include "host/render/engines/shares.hpp"

#include <algorithm>

namespace pendula {
namespace {

std::size_t row_length(const Source& source) {
    return source.list.empty() ? source.x.count : 1;
}

}  // namespace

void Share::add_row(std::uint32_t row) {
    rows_.push_back(row);
    whole_.list.empty() ? y_.push_back(whole_.y.values[row]) : list_.push_back(whole_.list[row]);
}

Source Share::source() const {
    Source part = whole_;
    part.y.values = y_.data();
    part.y.count = y_.size();
    part.list = list_;
    return part;
}

std::span<double> Share::values() {
    values_.resize(rows_.size() * row_length(whole_));
    return values_;
}

void Share::deliver(std::span<double> all) const {
    const std::size_t length = row_length(whole_);
    for (std::size_t i = 0; i < rows_.size(); ++i) std::copy_n(&values_[i * length], length, &all[rows_[i] * length]);
}

std::vector<Share> deal(const Source& source, std::span<const double> weights) {
    std::vector<Share> shares(weights.size(), Share(source));
    std::vector<double> finish(weights.size());  // when each would be done with one more row
    std::ranges::transform(weights, finish.begin(), [](double weight) { return 1 / weight; });
    for (std::uint32_t row = 0; row < sample_count(source) / row_length(source); ++row) {
        const auto first = std::ranges::min_element(finish) - finish.begin();
        shares[first].add_row(row);
        finish[first] += 1 / weights[first];
    }
    return shares;
}

}  // namespace pendula
