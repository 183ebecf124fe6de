// The outcomes of many samples, held as compactly as the run's precision allows.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "kernels/interface/job.hpp"
#include "kernels/interface/outcome.hpp"

namespace pendula {

struct ResultFormat {
    Precision precision = Precision::f32;
    int channels = 1;

    std::size_t value_bytes() const { return precision == Precision::f32 ? sizeof(float) : sizeof(double); }
    std::size_t sample_bytes() const { return channels * value_bytes(); }
    bool operator==(const ResultFormat&) const = default;
};

inline ResultFormat format_of(const Job& job) {
    return {job.precision, channel_count(job)};
}

class Results {
  public:
    Results() = default;
    Results(ResultFormat format, std::size_t count) { reshape(format, count); }

    // Keeps the memory, and leaves the contents unspecified.
    void reshape(ResultFormat format, std::size_t count);

    ResultFormat format() const { return format_; }
    std::size_t count() const { return status_.size(); }

    Status status(std::size_t index) const { return status_[index]; }
    double value(std::size_t index, int channel = 0) const {
        const std::size_t at = index * format_.channels + channel;
        return format_.precision == Precision::f32 ? read<float>(at) : read<double>(at);
    }
    Outcome outcome(std::size_t index) const;

    void set_value(std::size_t index, int channel, double value);

    // Also gives the values that go with a status other than ok.
    void set_status(std::size_t index, Status status);

    // Copies `count` samples, from results of the same format.
    void copy(std::size_t to, const Results& source, std::size_t from, std::size_t count);

    // As NumPy would hold them.
    std::span<const std::byte> value_bytes() const { return values_; }
    std::span<std::byte> value_bytes() { return values_; }
    std::span<const Status> statuses() const { return status_; }
    std::span<Status> statuses() { return status_; }
    ResultArrays arrays() { return {values_.data(), status_.data()}; }

    bool operator==(const Results&) const = default;  // bit for bit

  private:
    template <class Real>
    Real read(std::size_t at) const {
        Real value;
        std::memcpy(&value, &values_[at * sizeof value], sizeof value);
        return value;
    }

    ResultFormat format_;
    std::vector<std::byte> values_;
    std::vector<Status> status_;
};

}  // namespace pendula
