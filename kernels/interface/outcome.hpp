// What becomes of one sample: a status, and a value in each of its measure's channels.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "kernels/interface/setup.hpp"

namespace pendula {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Users' files hold these numbers, so any new one goes last.
enum class Status : std::uint8_t {
    ok,
    not_by_t_max,  // the event had not happened by the end of the run
    cannot_flip,   // the start has too little energy ever to flip
    failed,        // the integration blew up
    escapes,       // to infinity, as a typed system may
    cannot_exist,  // a typed system's equations have no finite value at the start
};
inline constexpr std::array status_names{"ok", "not_by_t_max", "cannot_flip", "failed", "escapes", "cannot_exist"};

inline constexpr int most_channels = most_variables;

template <int Channels>
struct BasicOutcome {
    static constexpr int channels = Channels;

    Status status = Status::ok;
    std::array<double, Channels> values{};  // unless the status is ok: +inf, or NaN after a failure

    bool operator==(const BasicOutcome&) const = default;
};

// Of any measure. The channels that it lacks hold 0.
using Outcome = BasicOutcome<most_channels>;

// The arrays that an engine fills, on the host or on a device. Each sample's channels lie together.
struct ResultArrays {
    void* values;  // in the job's precision
    Status* status;
};

inline namespace PENDULA_TARGET {

template <class Real, int Channels>
HOST_DEVICE void store_outcome(const ResultArrays& arrays, std::size_t index, const BasicOutcome<Channels>& outcome,
                               int channels = Channels) {
    // Converting a NaN gives other bits on a GPU, so the special values are written as constants.
    const Real special = outcome.status == Status::failed ? std::numeric_limits<Real>::quiet_NaN()
                                                          : std::numeric_limits<Real>::infinity();
    Real* values = static_cast<Real*>(arrays.values) + index * channels;
    UNROLLED for (int i = 0; i < channels; ++i) values[i] =
        outcome.status == Status::ok ? Real(outcome.values[i]) : special;
    arrays.status[index] = outcome.status;
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
