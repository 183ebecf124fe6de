// What each of a result's values means.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/system/catalog.hpp"

namespace pendula {

enum class Scaling : std::uint8_t {
    linear,
    log,
    cyclic,  // an angle whose whole turns do not count
};

struct Channel {
    std::string column;     // its name with its SI unit, as in tables: "flip_s"
    std::string label;      // of a colour bar
    std::string_view unit;  // as shown
    Scaling scaling;
    bool is_odd;  // negated by the mirror
    Tolerance tolerance;
    bool is_angle = false;  // radians in results, and degrees wherever a user reads or types it

    bool is_log() const { return scaling == Scaling::log; }
    bool is_cyclic() const { return scaling == Scaling::cyclic; }
    std::string_view si_unit() const { return is_angle ? "rad" : unit; }

    // In `unit`.
    double shown(double value) const { return is_angle ? value * degrees_per_radian : value; }

    // How far apart two values are; for angles, the short way round.
    double distance(double a, double b) const;
};

// In the order in which results hold them.
std::vector<Channel> channels_of(const ModelEntry& model, const MeasureEntry& measure);

std::vector<std::string> columns_of(const std::vector<Channel>& channels);

}  // namespace pendula
