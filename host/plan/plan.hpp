// Turns a recipe into everything that rendering needs. The same recipe always gives the same plan.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/plan/accuracy.hpp"
#include "host/plan/window.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/recipe.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

inline constexpr double most_steps = 1e9;  // a pendulum

// The mirror θ → −θ as a map of pixels: the axes that it reverses. Neither, when it does not hold.
struct Mirror {
    bool x = false, y = false;
    bool holds() const { return x || y; }
};

struct Plan {
    Recipe recipe;  // with `resolved` filled in
    Window window;
    Setup setup;  // the pendulum at the window's centre
    Job job;
    Mirror mirror;
    std::shared_ptr<const SharedPrefix> shared_prefix;  // of a narrow window; may be null
    std::optional<ValueRange> range;                    // of the colours, once known
    std::vector<std::string> warnings;

    Prefix prefix() const;
    double prefix_seconds() const { return prefix().steps * job.schedule.dt; }

    StoredNumerics numerics() const;

    // Records the automatic colour range here and in the recipe.
    void set_range(ValueRange colours);
};

// Throws `InputError` when the settings do not fit together or pass a limit. A deep zoom takes up to a second or two.
Plan make_plan(const Recipe& recipe, const Control& control = {});

// The same checks, at once. Unless the recipe records it, a narrow window's plan lacks its prefix, and its numerics
// are provisional.
Plan draft_plan(const Recipe& recipe);

// Whether the window is narrow enough for one, and its settings allow it.
bool wants_prefix(const Plan& plan);

Requirements requirements_of(const Plan& plan);

// Sets the job, with the step and the precision of `stored` in place of `automatic` if there is one.
void set_numerics(Plan& plan, const Requirements& requirements, Numerics automatic,
                  const std::optional<StoredNumerics>& stored);

// The message for a window that must be `shortfall` times as wide, for a reason.
std::string too_narrow(const Plan& plan, double shortfall, std::string_view reason);

// The pieces that plans for single pendulums share with it. Each throws `InputError` likewise.

// The recipe's own pendulum, with its start values and without regard to axes.
Setup make_setup(const Recipe& recipe);

// For a measure of the energy's drift, which damping or the lack of gravity would rob of meaning.
void check_energy_is_kept(const Recipe& recipe, const Setup& setup);

// The job for the recipe's dt and precision, taking `automatic` where it leaves them open.
Job make_job(const Recipe& recipe, const Setup& setup, const Requirements& requirements, const Numerics& automatic,
             std::vector<std::string>& warnings);

// Replaces a job's steps.
void reschedule(Job& job, double t_max, double dt);

}  // namespace pendula
