#include "kernels/interface/starts.hpp"

#include <algorithm>

namespace pendula {

Starts::Starts(std::span<const Setup> setups) : Starts(setups.empty() ? Setup{} : setups[0], 1, setups.size()) {
    for (int slot = 0; slot < slot_count; ++slot) {
        const auto value_of = [slot](const Setup& setup) { return setup[slot]; };
        if (std::ranges::count(setups, base_[slot], value_of) < std::ssize(setups))
            std::ranges::transform(setups, column(slot, Along::y).begin(), value_of);
    }
}

Starts::Starts(const Source& source, std::span<const std::uint32_t> rows)
    : Starts(source.base, source.width, rows.size()) {
    for (const Column& from : std::span(source.columns).first(source.column_count)) {
        const std::span<double> to = column(from.slot, from.along);
        for (std::size_t i = 0; i < to.size(); ++i) to[i] = from.values[from.along == Along::x ? i : rows[i]];
    }
}

std::span<double> Starts::column(int slot, Along along) {
    Values& column = columns_.try_emplace(slot, Values{along}).first->second;
    column.values.resize(column.along == Along::x ? width_ : height_, base_[slot]);
    return column.values;
}

Source Starts::source(const Prefix& prefix) const {
    Source source{base_, prefix, width_, height_};
    for (const auto& [slot, column] : columns_)
        source.columns.at(source.column_count++) = {column.values.data(), slot, column.along};
    return source;
}

}  // namespace pendula
