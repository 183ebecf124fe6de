// From settings to what an engine takes. Maps, tables of starts and single pendulums share this. Each function throws
// `InputError` when the settings do not fit together or pass a limit.
#pragma once

#include <string>
#include <vector>

#include "host/plan/accuracy.hpp"
#include "host/recipe/settings.hpp"

namespace pendula {

inline constexpr double most_steps = 1e9;  // a pendulum

// The pendulum with its start values, without regard to any axes.
Setup make_setup(const PendulumSettings& pendulum);

// Whether the model has the measure, and `check_energy_is_kept`.
void check_measure_is_defined(const Settings& settings, const Setup& setup);

// For `what`, which damping and friction would spoil in this way.
void check_has_no_losses(const ModelEntry& model, const Setup& setup, std::string_view what, std::string_view why);

// For a measure of the energy's drift, which damping or the lack of gravity would rob of meaning.
void check_energy_is_kept(const Settings& settings, const Setup& setup);

// Of a typed system whose automatic step is this.
void check_is_not_too_stiff(double t_max, double dt);

// For a typed system: fills in its `motion`, and the tolerances that follow from that.
void survey_motion(Settings& settings, std::span<const Setup> starts);

// Of one start. A typed system's tangent may move where it stands still, so its survey goes by the measure.
Requirements requirements_of_start(Settings settings, const Setup& setup);

// The job for the settings' dt and precision, taking `automatic` where they leave those open.
Job make_job(const Settings& settings, const Setup& setup, const Requirements& requirements, const Numerics& automatic,
             std::vector<std::string>& warnings);

// The same for a run that a pilot will try, so that a given step draws a warning only if it is too long for a trial.
Job make_piloted_job(const Settings& settings, const Setup& setup, const Requirements& requirements, Numerics automatic,
                     std::vector<std::string>& warnings);

// That any start may take, in seconds.
double longest_step(const Job& job);

// Such as "0.005", or "0.0141 to 0.0282" where weak starts stretch it. In seconds.
std::string step_text(const Job& job);

// To check a job against: plain RK4 in f64, with one step for all starts.
void make_plain(Job& job);

// Replaces a job's steps.
void reschedule(Job& job, double t_max, double dt);

// The same, with the pauses that suit the new step.
void set_step(Job& job, const Requirements& requirements, double dt);

}  // namespace pendula
