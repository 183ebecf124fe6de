// A recipe's settings as typed values. Its text is read here, and planning sees only these.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/recipe/axes.hpp"
#include "host/recipe/palettes.hpp"
#include "host/recipe/recipe.hpp"
#include "host/system/channel.hpp"

namespace pendula {

struct QuantityValue {
    const Parameter* row;
    std::optional<Precise> value;  // degrees for an angle; nothing for "auto"
    std::string typed;             // for messages
};

struct PendulumSettings {
    const ModelEntry* model = nullptr;
    std::vector<QuantityValue> quantities;  // the start values, in order, and then the parameters
};

// What stands in for a built-in model's `scales`: how a typed system has been seen to move.
struct MotionScales {
    double step = 0;      // s, at which RK4 follows it well
    Coordinates sizes{};  // how large each variable gets
};

// All that is needed to run pendulums.
struct Settings : PendulumSettings {
    const MeasureEntry* measure = nullptr;
    std::vector<Channel> channels;
    MotionScales motion;  // of a typed system, once its starts have been surveyed

    std::uint32_t watched = 0;   // one bit for each arm, angle or event that counts
    std::string invariant;       // that counts; empty for the first
    std::optional<int> tangent;  // the variable that it starts along; nothing for all of them
    double transient = 0;        // s
    Precise perturb, threshold;  // degrees

    double t_max = 0;          // s
    std::optional<double> dt;  // s; this and the next are empty for "auto"
    std::optional<Precision> precision;
    bool energy_skip = true, mirror = true;

    // Whether a start can have too little energy ever to flip.
    bool has_barrier() const { return measure->has_barrier && model->has_barrier(); }
};

struct PictureSettings {
    int channel = 0;  // that it shows
    const Palette* palette = nullptr;
    std::optional<ValueRange> range;  // of the colours; empty for "auto"
    int samples = 1;                  // along each side of a pixel
    bool is_figure = false;
    double dpi = 0;  // 0 stores none
};

struct MapSettings {
    Settings settings;
    PictureSettings picture;  // its range is also the automatic one, where that is recorded
    AxisSettings axes;
    Resolved resolved;
};

// Spares a typed system's steps the parameters that are 0, unless they vary.
void specialise(PendulumSettings& pendulum, const std::function<bool(const Parameter&)>& varies);

// Each throws `InputError` when its settings do not fit together.
PendulumSettings pendulum_of(const Recipe& recipe);
Settings settings_of(const Recipe& recipe);
PictureSettings picture_of(const Recipe& recipe);
MapSettings map_settings_of(const Recipe& recipe);

}  // namespace pendula
