// What a map's automatic settings came to. Stored with the map, it reproduces it even if the planner's rules change.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/interface/job.hpp"
#include "kernels/interface/prefix.hpp"

namespace pendula {

// The value of each setting that shapes a map, in one spelling. identity.hpp makes and compares these.
using MapIdentity = std::map<std::string_view, std::string>;

// The values at the two ends of a palette, or of a plot's side.
struct ValueRange {
    double low = 0, high = 1;
    double position(double value) const { return (value - low) / (high - low); }
    double value_at(double position) const { return low + position * (high - low); }
    bool operator==(const ValueRange&) const = default;
};

// A `Prefix` that owns its surfaces.
struct SharedPrefix {
    std::uint32_t steps = 0;
    std::vector<Surface> surfaces;
    int numbers = 0, events = 0;
    std::int64_t halvings = 0;

    Prefix view() const { return {steps, surfaces.data(), numbers, events, halvings}; }
    bool operator==(const SharedPrefix&) const = default;
};

// Where a crop lies along one side of the window that its prefix covers: `count` of `whole` equal parts, from `first`.
// All three are whole numbers, so the crop's samples get exactly the positions that they had.
struct Portion {
    double first = 0, count = 1, whole = 1;
    bool operator==(const Portion&) const = default;
};

// With the map's identity, this decides every bit of its values.
struct StoredNumerics {
    double dt = 0;  // s
    Precision precision = Precision::f32;

    // False for recipe format 1, which did not record what follows.
    bool is_complete = true;
    std::uint32_t pause_every = Schedule().pause_every;
    Stretch stretch;
    bool restores_energy = false;
    bool can_escape = false;
    std::shared_ptr<const SharedPrefix> prefix;  // may be null
    std::array<Portion, 2> portions{};           // across and down

    bool operator==(const StoredNumerics& other) const {
        const bool has_same_prefix =
            prefix && other.prefix ? *prefix == *other.prefix && portions == other.portions : prefix == other.prefix;
        return dt == other.dt && precision == other.precision && is_complete == other.is_complete &&
               pause_every == other.pause_every && stretch == other.stretch &&
               restores_energy == other.restores_energy && can_escape == other.can_escape && has_same_prefix;
    }
};

// What the pilot saw of the numerics that it chose.
struct PilotReport {
    int starts = 0;
    double steady = 0;   // their share that hardly moves under the promised shift
    double right = 1;    // the share of those that agree with a far more precise run
    double horizon = 0;  // s, up to which nine in ten of all values agree; later ones hold as statistics only
    bool operator==(const PilotReport&) const = default;
};

struct Resolved {
    MapIdentity map;  // for any other map, the rest means nothing
    std::optional<StoredNumerics> numerics;
    std::optional<PilotReport> pilot;  // if one chose them
    std::optional<ValueRange> range;   // of the colours, when they are automatic
    std::string channel;               // the value of that setting, which the range belongs to
    std::optional<double> tau;         // s; the unit of a banded palette, where format 1 had another

    bool has_whole_plan() const { return numerics && numerics->is_complete; }
    bool operator==(const Resolved&) const = default;
};

}  // namespace pendula
