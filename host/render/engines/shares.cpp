#include "host/render/engines/shares.hpp"

#include <algorithm>

namespace pendula {

void Share::deliver(Results& all) const {
    const std::size_t length = source().width;
    for (std::size_t i = 0; i < rows_.size(); ++i) all.copy(rows_[i] * length, results_, i * length, length);
}

std::vector<Share> deal(const Source& source, std::span<const double> weights) {
    std::vector<std::vector<std::uint32_t>> rows(weights.size());
    std::vector<double> finish(weights.size());  // when each would be done with one more row
    std::ranges::transform(weights, finish.begin(), [](double weight) { return 1 / weight; });
    for (std::uint32_t row = 0; row < source.height; ++row) {
        const auto first = std::ranges::min_element(finish) - finish.begin();
        rows[first].push_back(row);
        finish[first] += 1 / weights[first];
    }
    std::vector<Share> shares;
    shares.reserve(rows.size());
    for (std::vector<std::uint32_t>& own : rows) shares.emplace_back(source, std::move(own));
    return shares;
}

}  // namespace pendula
