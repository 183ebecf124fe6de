#include "kernels/interface/results.hpp"

#include <algorithm>

namespace pendula {

void Results::reshape(ResultFormat format, std::size_t count) {
    format_ = format;
    values_.resize(count * format.sample_bytes());
    status_.resize(count);
}

Outcome Results::outcome(std::size_t index) const {
    Outcome outcome{status(index)};
    for (int channel = 0; channel < format_.channels; ++channel) outcome.values.at(channel) = value(index, channel);
    return outcome;
}

void Results::set_value(std::size_t index, int channel, double value) {
    const std::size_t at = index * format_.channels + channel;
    const auto write = [&](auto number) { std::memcpy(&values_[at * sizeof number], &number, sizeof number); };
    format_.precision == Precision::f32 ? write(static_cast<float>(value)) : write(value);
}

void Results::set_status(std::size_t index, Status status) {
    status_[index] = status;
    for (int channel = 0; channel < format_.channels && status != Status::ok; ++channel)
        set_value(index, channel, status == Status::failed ? not_a_number : infinity);
}

void Results::copy(std::size_t to, const Results& source, std::size_t from, std::size_t count) {
    const std::size_t bytes = format_.sample_bytes();
    std::copy_n(source.values_.data() + from * bytes, count * bytes, values_.data() + to * bytes);
    std::copy_n(source.status_.data() + from, count, status_.data() + to);
}

}  // namespace pendula
