#include "host/plan/job.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/plan/motion_survey.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {
namespace {

// Of length 1. Along all variables, its parts are in no simple ratio, so that no symmetry can hold it in a subspace.
Coordinates tangent_of(const Settings& settings) {
    constexpr std::array<int, most_variables> primes{2,  3,  5,  7,   11,  13,  17,  19,  23,  29, 31,
                                                     37, 41, 43, 47,  53,  59,  61,  67,  71,  73, 79,
                                                     83, 89, 97, 101, 103, 107, 109, 113, 127, 131};
    const int stride = settings.model->arms == 1 ? 2 : 1;  // so its θ and ω get the primes of θ1 and ω1 of two arms
    Coordinates tangent{};
    double sum = 0;
    for (int i = 0; i < settings.model->variable_count(); ++i) {
        if (settings.tangent.value_or(i) == i) sum += tangent.at(i) = primes.at(stride * i);
    }
    for (double& part : tangent) part = std::sqrt(part / sum);
    return tangent;
}

// Which invariants there are depends on the parameters that vary, so one is found by its name only now.
std::uint32_t watched_by(const Settings& settings) {
    if (settings.invariant.empty()) return settings.watched;
    const std::vector<std::string>& names = settings.model->invariants;
    const auto found = std::ranges::find(names, settings.invariant);
    if (found == names.end()) throw InputError("@invariant {} is not kept under these parameters", settings.invariant);
    return 1U << (found - names.begin());
}

MeasureSettings measure_settings(const Settings& settings) {
    const CosineAndSine perturb = settings.perturb.direction(), threshold = settings.threshold.direction();
    const double unit = std::ranges::any_of(settings.model->variables, &Variable::is_angle) ? degrees_per_radian : 1;
    return {.watched = watched_by(settings),
            .energy_skip = settings.energy_skip,
            .transient = settings.transient,
            .tangent = tangent_of(settings),
            .cos_perturb = perturb.cos,
            .sin_perturb = perturb.sin,
            .cos_threshold = threshold.cos,
            .sin_threshold = threshold.sin,
            .perturb = settings.perturb.to_double() / unit,
            .threshold = settings.threshold.to_double() / unit};
}

constexpr std::uint32_t longest_pause = 256;  // steps

// Between pauses a tangent may grow, or a damped motion shrink, by no more than a float can hold: e^88. Nothing grows
// faster than the fastest rate. A damped motion's squares must stay in range too.
std::uint32_t pause_interval(const Requirements& requirements, double dt, const Job& job) {
    // A typed system's rate is that of its motion, which is twice its tangent's or more.
    const double most_e_folds = job.typed != nullptr ? 160
                                : job.damped         ? 48 * std::max(requirements.scales.conditioning, 0.25)
                                                     : 80;
    const double steps = most_e_folds / (requirements.scales.fastest_rate * dt);
    return std::bit_floor(static_cast<std::uint32_t>(std::clamp(steps, 4.0, 1.0 * longest_pause)));
}

std::string_view why_not_offered(const ModelEntry& model, const MeasureEntry& measure) {
    if (measure.name == "event") return "they need a system's file with [events]";
    if (!model.is_typed()) return model.is_planar ? "" : measure.why_planar;
    if (measure.hooks.tangent) return "a tangent cannot follow the jump that sign makes, though it can a steep tanh";
    return measure.has_barrier ? "it lists no angles"
                               : "it has no [invariants], nor a Lagrangian that keeps its energy";
}

// An automatic step is short because of the pendulum, so that is what the message must name.
void check_automatic_steps(const PendulumSettings& pendulum, const Requirements& requirements, double dt) {
    if (pendulum.model->is_typed()) return check_is_not_too_stiff(requirements.t_max, dt);
    if (requirements.t_max / dt <= most_steps) return;
    const auto mass_of = [&](const Link& arm) {
        const auto mass =
            std::ranges::find(pendulum.quantities, arm.mass, [](const auto& each) { return each.row->slot; });
        return message("@{} {}", mass->row->name, mass->typed);
    };
    const std::string cause =
        requirements.scales.conditioning < poor_conditioning
            ? fmt::format("the outer arm ({}) so outweighs the inner one ({}) that this whips round very fast",
                          mass_of(pendulum.model->links[pendulum.model->arms - 1]), mass_of(pendulum.model->links[0]))
            : fmt::format("with its lengths, gravity and start rates this pendulum turns at up to {:.3g} rad/s",
                          requirements.scales.fastest_rate);
    throw InputError("a run to @t-max takes too many steps, as {}; the limit is {:g} a pendulum", cause, most_steps);
}

}  // namespace

Setup make_setup(const PendulumSettings& pendulum) {
    Setup setup;
    setup[slot::variant] = pendulum.model->variant;
    for (const auto& [row, value, typed] : pendulum.quantities) assign(setup, *row, value.value_or(automatic_value));
    if (!pendulum.model->is_typed() && !(pendulum.model->scales(setup).conditioning > 0))
        throw InputError("@com1 0 with @inertia1 0 and @inertia2 0 leaves the inner arm without inertia");
    return setup;
}

void check_measure_is_defined(const Settings& settings, const Setup& setup) {
    const ModelEntry& model = *settings.model;
    const MeasureEntry& measure = *settings.measure;
    if (!model.offers(measure)) {
        auto others = measures() | std::views::filter([&](const MeasureEntry& each) { return model.offers(each); });
        const std::string_view reason = why_not_offered(model, measure);
        throw InputError("the {} model has no {} maps{}{}; try {}", model.name, measure.name,
                         reason.empty() ? "" : ": ", reason, alternatives(names_of(others)));
    }
    check_energy_is_kept(settings, setup);
}

void check_has_no_losses(const ModelEntry& model, const Setup& setup, std::string_view what, std::string_view why) {
    for (const Quantity& each : model.parameters) {
        if (std::ranges::contains(loss_slots, each.slot) && setup[each.slot] > 0)
            throw InputError("{} needs @{} 0, got {}: {}", what, each.name, setup[each.slot], why);
    }
}

void check_energy_is_kept(const Settings& settings, const Setup& setup) {
    if (settings.measure->kind != ValueKind::step_error) return;
    if (settings.model->is_typed()) return;
    const std::string_view name = settings.measure->name;
    check_has_no_losses(*settings.model, setup, name, "a damped pendulum loses energy by itself");
    if (setup[slot::g] == 0)
        throw InputError("{} needs a positive @g, got 0: it is measured against the potential's range", name);
}

void check_is_not_too_stiff(double t_max, double dt) {
    constexpr double most_typed_steps = 2e7;  // the pilot, which a typed system cannot do without, then takes seconds
    if (t_max / dt <= most_typed_steps) return;
    throw InputError(
        "this system is too stiff or too fast for RK4 over @t-max {:g}: it needs steps of {:.2g} s, so {:.2g} of them "
        "a start, and the limit is {:g}; shorten the run, soften any singularity, or follow one start with `pendula "
        "trace`, whose steps adapt",
        t_max, dt, t_max / dt, most_typed_steps);
}

void survey_motion(Settings& settings, std::span<const Setup> starts) {
    if (!settings.model->is_typed()) return;
    settings.motion = typical_scales({.measure = settings.measure->index,
                                      .schedule = {settings.t_max},
                                      .settings = measure_settings(settings),
                                      .typed = settings.model->equations},
                                     starts);

    // A variable may be off by a fiftieth of its size, as an angle may; a large one by less.
    for (int i = 0; settings.measure->kind == ValueKind::state && i < settings.model->variable_count(); ++i) {
        const double size = settings.motion.sizes.at(i);
        if (!settings.model->is_angle(i))
            settings.channels.at(i).tolerance = {1e-3, std::max(0.02 * std::min(size, 1.0), 1e-3 * size)};
    }
}

Requirements requirements_of_start(Settings settings, const Setup& setup) {
    if (!settings.model->is_typed()) return requirements_of_pendulum(*settings.model, setup, settings.t_max);
    check_start(*settings.model, setup);
    survey_motion(settings, {&setup, 1});
    return requirements_of_motion(settings.motion, settings.t_max);
}

void reschedule(Job& job, double t_max, double dt) {
    if (t_max / dt > most_steps * (1 + 1e-15)) {
        throw InputError("@t-max {:g} at a dt of {:.3g} s takes {:.3g} steps a pendulum; the limit is {:g}", t_max, dt,
                         t_max / dt, most_steps);
    }
    job.schedule.t_max = t_max;
    job.schedule = with_step(job.schedule, dt);
}

void set_step(Job& job, const Requirements& requirements, double dt) {
    reschedule(job, requirements.t_max, dt);
    if (job.damped || job.typed != nullptr || measures().at(job.measure).hooks.tangent) {
        job.schedule.pause_every = pause_interval(requirements, longest_step(job), job);
    } else if (job.settings.restores_energy) {
        job.schedule.pause_every = longest_pause;
    }
}

Job make_job(const Settings& settings, const Setup& setup, const Requirements& requirements, const Numerics& automatic,
             std::vector<std::string>& warnings) {
    const bool has_rule = settings.model->has_step_rule || settings.model->is_typed();
    if (!has_rule && !settings.dt)
        throw InputError("the {} model has no rule for its step, so it needs @dt", settings.model->name);
    Job job{.model = settings.model->index,
            .measure = settings.measure->index,
            .damped = loses_energy(setup),
            .precision = settings.precision.value_or(has_rule ? automatic.precision : Precision::f64),
            .settings = measure_settings(settings),
            .typed = settings.model->equations};

    if (job.precision == Precision::f32 && !requirements.scales.fits_f32)
        throw InputError("@precision f32 cannot hold arms that differ this much in size; use f64 or auto");
    if (job.precision == Precision::f32 && automatic.precision == Precision::f64 && !automatic.why_f64.empty())
        warnings.push_back(
            message("@precision f32 is too coarse here, since {}; auto would use f64", automatic.why_f64));

    if (!settings.dt) check_automatic_steps(settings, requirements, automatic.dt);
    set_step(job, requirements, settings.dt.value_or(automatic.dt));
    if (has_rule && job.schedule.dt > 1.05 * automatic.dt) {
        warnings.push_back(message("@dt {:g} is too coarse for the promised accuracy; auto finds a step that keeps it",
                                   settings.dt.value_or(job.schedule.dt)));
    }

    return job;
}

Job make_piloted_job(const Settings& settings, const Setup& setup, const Requirements& requirements, Numerics automatic,
                     std::vector<std::string>& warnings) {
    if (settings.dt) automatic.dt = coarsest_step(requirements);
    return make_job(settings, setup, requirements, automatic, warnings);
}

double longest_step(const Job& job) {
    return std::min(job.stretch.most * job.schedule.dt, job.schedule.t_max);
}

std::string step_text(const Job& job) {
    const double dt = job.schedule.dt, longest = longest_step(job);
    return longest > dt ? fmt::format("{:.3g} to {:.3g}", dt, longest) : fmt::format("{:.3g}", dt);
}

void make_plain(Job& job) {
    job.precision = Precision::f64;
    job.stretch = {};
    job.settings.restores_energy = false;
}

}  // namespace pendula
