// Turns a recipe into everything that rendering its map needs. The same recipe always gives the same plan.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/plan/job.hpp"
#include "host/plan/window.hpp"

namespace pendula {

// The mirror θ → −θ as a map of pixels: the axes that it reverses. Neither, when it does not hold.
struct Mirror {
    bool x = false, y = false;

    bool holds() const { return x || y; }
};

// What can be decided at once, without integrating: enough to check a recipe, and to paint and label its map. Unless
// the recipe records them, its numerics are a first guess, and a narrow window still lacks its prefix.
struct Draft {
    Recipe recipe;  // for files and captions, with `resolved` filled in
    Settings settings;
    PictureSettings picture;  // its range is also the automatic one, once that is known
    Window window;
    Setup setup;  // the pendulum at the window's centre
    Job job;
    Mirror mirror;
    std::shared_ptr<const SharedPrefix> shared_prefix;  // of a narrow window; may be null
    std::vector<std::string> warnings;

    const Channel& shown_channel() const { return settings.channels.at(picture.channel); }
    Window sampled_window() const { return window.sampled_part(picture.samples); }
    Requirements requirements() const { return requirements_of_map(settings, sampled_window(), setup); }

    // Values that differ by less than this share of themselves are one flat colour, since rounding may be all that
    // parts them.
    double flat_share() const {
        return settings.measure->kind == ValueKind::state && job.precision == Precision::f64 ? 1e-12 : 1e-4;
    }

    // Whether the window is narrow enough for one, and its settings allow it.
    bool wants_prefix() const;
    Prefix prefix() const { return shared_prefix ? shared_prefix->view() : Prefix{}; }
    double prefix_seconds() const { return prefix().steps * job.schedule.dt; }

    StoredNumerics numerics() const;

    // Sets the job, with the step and the precision of `stored` in place of `automatic` if there is one.
    void set_numerics(const Requirements& required, Numerics automatic, const std::optional<StoredNumerics>& stored);

    // Records the automatic colour range here and in the recipe.
    void set_range(ValueRange colours);
};

// A draft whose numerics are final. Only this can be rendered. `make_plan`, in tune/, makes one from a recipe.
struct Plan : Draft {
    Plan() = default;
    explicit Plan(Draft finished) : Draft(std::move(finished)) {}

    // The same window under the same numerics, in other pixels.
    Plan at_size(Size size) const;
};

// Throws `InputError` when the settings do not fit together or pass a limit.
Draft draft_plan(const Recipe& recipe);

// The message for a window that must be `shortfall` times as wide, for a reason.
std::string too_narrow(const Draft& draft, double shortfall, std::string_view reason);

}  // namespace pendula
