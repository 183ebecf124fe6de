#include "host/plan/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/tune/zoom/deep_plan.hpp"

namespace pendula {
namespace {

void check_all_apply(const Recipe& recipe) {
    for (const Parameter& given : parameters()) {
        if (!recipe.is_set(given.name) || recipe.has(given)) continue;
        const auto owners = [&](const auto& entries, const auto& has_it) {
            std::vector<std::string> names;
            for (const auto& entry : entries) {
                if (has_it(entry)) names.emplace_back(entry.name);
            }
            return alternatives(names);
        };
        const std::string option = message("@{} {}", given.name, recipe.text(given.name));
        if (given.group == Group::measure) {
            throw InputError(
                "{} is not an option of {} maps; it belongs to {}", option, recipe.measure().name,
                owners(measures(), [&](const MeasureEntry& each) { return applies(given, recipe.model(), each); }));
        }
        throw InputError(
            "{} is not an option of the {} model; it needs @model {}", option, recipe.model().name,
            owners(models(), [&](const ModelEntry& each) { return applies(given, each, recipe.measure()); }));
    }
}

// Of length 1. The parts of "all" are in no simple ratio, so that no symmetry can hold it in a subspace.
Coordinates tangent_of(const Recipe& recipe) {
    const std::string name = recipe.text("tangent");
    if (name != "all" && !recipe.has(parameter(name)))
        throw InputError("@tangent {} is not a start value of the {} model", name, recipe.model().name);

    constexpr std::array<int, most_variables> primes{2, 3, 5, 7, 11, 13, 17, 19};
    const ModelEntry& model = recipe.model();
    const int stride = model.arms == 1 ? 2 : 1;  // a single arm takes the parts of an inner one
    Coordinates tangent{};
    double sum = 0;
    for (int i = 0; i < model.variable_count(); ++i) {
        if (name == "all" || name == model.variables[i].name) sum += tangent.at(i) = primes.at(stride * i);
    }
    for (double& part : tangent) part = std::sqrt(part / sum);
    return tangent;
}

MeasureSettings measure_settings(const Recipe& recipe, double t_max) {
    const std::string shortcuts = recipe.text("shortcuts");
    const CosineAndSine perturb = recipe.numbers("perturb")[0].precise().direction();
    const CosineAndSine threshold = recipe.numbers("threshold")[0].precise().direction();
    const MeasureSettings settings{.watched = recipe.text("flip") == "either"  ? ~0U
                                              : recipe.text("flip") == "inner" ? 1U
                                                                               : 1U << (recipe.model().arms - 1),
                                   .energy_skip = shortcuts == "all" || shortcuts == "skip",
                                   .transient = seconds(recipe, "transient"),
                                   .tangent = tangent_of(recipe),
                                   .cos_perturb = perturb.cos,
                                   .sin_perturb = perturb.sin,
                                   .cos_threshold = threshold.cos,
                                   .sin_threshold = threshold.sin};
    if (recipe.model().arms == 1 && recipe.text("flip") == "outer") {
        throw InputError("@flip outer needs a second arm, which the {} model lacks", recipe.model().name);
    }
    if (settings.transient >= t_max) {
        throw InputError("@transient must be shorter than @t-max ({:g} s), got {}", t_max, recipe.text("transient"));
    }
    if (recipe.number("perturb") >= recipe.number("threshold")) {
        throw InputError("@perturb must be smaller than @threshold ({:g}°), got {}", recipe.number("threshold"),
                         recipe.text("perturb"));
    }
    return settings;
}

// Between pauses a tangent may grow, or a damped motion shrink, by no more than a float can hold.
std::uint32_t pause_interval(const Requirements& requirements, double dt) {
    const double growth_a_step =
        requirements.scales.fastest_rate * dt / std::max(requirements.scales.conditioning, 0.25);
    return std::bit_floor(static_cast<std::uint32_t>(std::clamp(48 / growth_a_step, 4.0, 256.0)));
}

Mirror find_mirror(const Recipe& recipe, const Window& window, const Setup& setup) {
    const std::string shortcuts = recipe.text("shortcuts");
    const ModelEntry& model = recipe.model();
    if (!model.has_mirror || !recipe.measure().has_mirror || (shortcuts != "all" && shortcuts != "mirror")) return {};
    // The mirror negates only the tangent's parts in the plane. That keeps its length if the motion is planar.
    const bool needs_a_plane = recipe.measure().hooks.tangent && recipe.text("tangent") == "all";
    for (int i = 0; i < model.variable_count(); ++i) {
        const Variable& variable = model.variables[i];
        if (!variable.is_odd && !needs_a_plane) continue;
        const Axis* axis = window.x.parameter->slot == i   ? &window.x
                           : window.y.parameter->slot == i ? &window.y
                                                           : nullptr;
        const bool is_own_image = axis != nullptr ? variable.is_odd && axis->is_symmetric()
                                                  : setup[variable.is_angle ? slot::sine_of(i) : i] == 0;
        if (!is_own_image) return {};
    }
    const auto is_reversed = [&](const Axis& axis) {
        return axis.parameter->group == Group::start && model.variables[axis.parameter->slot].is_odd;
    };
    return {is_reversed(window.x), is_reversed(window.y)};
}

void check_measure_is_defined(const Recipe& recipe, const Setup& setup) {
    if (!recipe.model().offers(recipe.measure())) {
        const MeasureEntry& measure = recipe.measure();
        std::vector<std::string> others;
        for (const int index : recipe.model().offered) others.emplace_back(measures().at(index).name);
        const bool has_reason = !recipe.model().is_planar && !measure.why_planar.empty();
        throw InputError("the {} model has no {} maps{}{}; try {}", recipe.model().name, measure.name,
                         has_reason ? ": " : "", has_reason ? measure.why_planar : "", alternatives(others));
    }
    check_energy_is_kept(recipe, setup);
}

// A given dt, or f32, is obeyed from the first step to the last.
bool can_share_prefix(const Recipe& recipe, const Requirements& requirements) {
    constexpr double widest_span = 0.2;  // rad; at this spread the engines could take over at once
    return recipe.is_auto("dt") && recipe.text("precision") != "f32" && recipe.measure().hooks.deep_zoom &&
           requirements.span < widest_span;
}

void check_resolution(Plan& plan, const Requirements& requirements, bool is_stored) {
    const Recipe& recipe = plan.recipe;
    const bool shares = can_share_prefix(recipe, requirements);
    const double shortfall = shares ? finest_span / requirements.span : finest_shift / requirements.shift;
    if (shortfall <= 1) return;
    const std::string problem = too_narrow(
        plan, shortfall,
        shares ? "deep zoom ends at 1e-18°, or its like on other axes"
               : message("rounding would draw the picture, since deep zoom needs an automatic @dt, no @precision "
                         "f32, a window that is narrow on both axes, and a measure other than energy-error"));
    if (!recipe.is_auto("dt") || recipe.text("precision") == "f32") return plan.warnings.push_back(problem);
    if (!is_stored) throw InputError("{}", problem);
}

// An automatic step is short because of the pendulum, so that is what the message must name.
void check_automatic_steps(const Recipe& recipe, const Requirements& requirements, double dt) {
    if (requirements.t_max / dt <= most_steps) return;
    const std::string cause =
        requirements.scales.conditioning < poor_conditioning
            ? message("the outer arm (@m2 {}) so outweighs the inner one (@m1 {}) that this whips round very fast",
                      recipe.text("m2"), recipe.text("m1"))
            : fmt::format("with its lengths, gravity and start rates this pendulum turns at up to {:.3g} rad/s",
                          requirements.scales.fastest_rate);
    throw InputError("a run to @t-max takes too many steps, as {}; the limit is {:g} a pendulum", cause, most_steps);
}

ValueRange checked_range(const Recipe& recipe) {
    const std::vector<TypedNumber> ends = recipe.numbers("range");
    const ValueRange range{ends[0].value(), ends[1].value()};
    if (range.low == range.high) throw InputError("@range needs two different values, got {}", recipe.text("range"));
    if (recipe.measure().is_log() && std::min(range.low, range.high) <= 0) {
        throw InputError("@range must be positive, since {} maps have a log scale, got {}", recipe.measure().name,
                         recipe.text("range"));
    }
    return range;
}

void check_palette(const Recipe& recipe, const Setup& setup) {
    if (recipe.text("palette") != "decades") return;
    if (recipe.measure().kind != ValueKind::event_time) {
        throw InputError("@palette decades shows times, which {} maps do not hold", recipe.measure().name);
    }
    if (setup[slot::g] == 0) throw InputError("@palette decades counts in √(l1/g), so it needs a positive @g, got 0");
    if (!recipe.is_auto("range")) {
        throw InputError("@palette decades has fixed bands, so @range must be auto, got {}", recipe.text("range"));
    }
}

}  // namespace

Setup make_setup(const Recipe& recipe) {
    check_all_apply(recipe);
    Setup setup;
    setup[slot::variant] = recipe.model().variant;
    for (const Parameter& each : quantities_of(recipe.model()))
        assign(setup, each, recipe.is_auto(each.name) ? automatic_value : recipe.numbers(each.name)[0].precise());
    if (!(recipe.model().scales(setup).conditioning > 0)) {
        throw InputError("@com1 0 with @inertia1 0 and @inertia2 0 leaves the inner arm without inertia");
    }
    return setup;
}

void check_energy_is_kept(const Recipe& recipe, const Setup& setup) {
    if (recipe.measure().kind != ValueKind::step_error) return;
    if (setup[slot::damping] > 0) {
        throw InputError("{} needs @damping 0, got {}: a damped pendulum loses energy by itself", recipe.measure().name,
                         recipe.is_axis(parameter("damping")) ? "it as an axis" : recipe.text("damping"));
    }
    if (setup[slot::g] == 0) {
        throw InputError("{} needs a positive @g, got 0: it is measured against the potential's range",
                         recipe.measure().name);
    }
}

void reschedule(Job& job, double t_max, double dt) {
    dt = std::min(dt, t_max);
    // A remainder this small is the rounding of the two decimals, not a step.
    const double exact = t_max / dt;
    const double slack = 1e-9 + 1e-15 * exact;
    const double steps = std::ceil(exact - slack);
    if (steps > most_steps) {
        throw InputError("@t-max {:g} at a dt of {:.3g} s takes {:.3g} steps a pendulum; the limit is {:g}", t_max, dt,
                         steps, most_steps);
    }
    const double last_step = exact - (steps - 1);
    job.schedule = {t_max, dt, static_cast<std::uint32_t>(steps), last_step > 1 - slack ? 1 : last_step,
                    job.schedule.pause_every};
}

Job make_job(const Recipe& recipe, const Setup& setup, const Requirements& requirements, const Numerics& automatic,
             std::vector<std::string>& warnings) {
    Job job;
    job.model = recipe.model().index;
    job.measure = recipe.measure().index;
    job.damped = setup[slot::damping] > 0;
    job.settings = measure_settings(recipe, requirements.t_max);

    const bool has_rule = recipe.model().has_step_rule;
    if (!has_rule && recipe.is_auto("dt"))
        throw InputError("the {} model has no rule for its step, so it needs @dt", recipe.model().name);
    job.precision = has_rule ? automatic.precision : Precision::f64;
    if (!recipe.is_auto("precision")) job.precision = precision_named(recipe.text("precision"));
    if (job.precision == Precision::f32 && !requirements.scales.fits_f32) {
        throw InputError("@precision f32 cannot hold arms that differ this much in size; use f64 or auto");
    }
    if (job.precision == Precision::f32 && automatic.precision == Precision::f64 && !automatic.why_f64.empty()) {
        warnings.push_back(
            message("@precision f32 is too coarse here, since {}; auto would use f64", automatic.why_f64));
    }

    if (recipe.is_auto("dt")) check_automatic_steps(recipe, requirements, automatic.dt);
    reschedule(job, requirements.t_max, recipe.is_auto("dt") ? automatic.dt : seconds(recipe, "dt"));
    if (has_rule && job.schedule.dt > 1.05 * automatic.dt) {
        warnings.push_back(message("@dt {} is too coarse for the promised accuracy; auto would use {:.3g}",
                                   recipe.text("dt"), automatic.dt));
    }
    if (job.damped || recipe.measure().hooks.tangent)
        job.schedule.pause_every = pause_interval(requirements, job.schedule.dt);
    return job;
}

Plan draft_plan(const Recipe& recipe) {
    Plan plan{.recipe = recipe, .window = make_window(recipe), .setup = make_setup(recipe)};
    plan.recipe.made_by = {};
    for (const Axis* axis : {&plan.window.x, &plan.window.y}) {
        const std::string_view name = axis->parameter->name;
        if (recipe.is_set(name)) {
            throw InputError("@{} {} has no effect, since {} is an axis of the map; use @center, or other @axes", name,
                             recipe.text(name), name);
        }
        assign(plan.setup, *axis->parameter, axis->center);
    }
    check_measure_is_defined(recipe, plan.setup);
    check_palette(recipe, plan.setup);

    const Resolved& resolved = plan.recipe.resolved.emplace(resolved_of(recipe));
    const std::optional<StoredNumerics> stored = resolved.numerics;
    plan.range = recipe.is_auto("range") ? resolved.range : checked_range(recipe);
    if (plan.range && (plan.range->low == plan.range->high ||
                       (recipe.measure().is_log() && std::min(plan.range->low, plan.range->high) <= 0)))
        throw InputError("the recipe's resolved.range does not fit its map; removing resolved is safe");
    if (!stored && recipe.is_axis(parameter("l2")) && recipe.is_outer_arm_given())
        throw InputError("the axis l2 has no effect, since com2 and inertia2 describe the outer arm");
    plan.mirror = find_mirror(recipe, plan.window, plan.setup);

    Requirements requirements = requirements_of(plan);
    check_resolution(plan, requirements, stored.has_value());
    bool is_narrow = can_share_prefix(recipe, requirements);
    if (is_narrow) requirements = after_growth(requirements, 1 / requirements.span);
    set_numerics(plan, requirements, choose_numerics(requirements), stored);

    if (stored && resolved.has_whole_plan()) {
        plan.job.schedule.pause_every = stored->pause_every;
        if (stored->prefix) attach_stored_prefix(plan, *stored);
        return plan;
    }
    // A map of format 1 had a prefix only if it was narrow on both axes, even along one of a single pixel.
    if (stored)
        is_narrow = can_share_prefix(recipe, requirements_of_map(recipe, plan.window, plan.setup, requirements.t_max));
    if (!is_narrow) plan.recipe.resolved->numerics = plan.numerics();
    return plan;
}

Plan make_plan(const Recipe& recipe, const Control& control) {
    Plan plan = draft_plan(recipe);
    Resolved resolved = resolved_of(plan.recipe);
    if (resolved.has_whole_plan()) return plan;
    plan = with_shared_prefix(plan, resolved.numerics, control);
    resolved.numerics = plan.numerics();
    plan.recipe.resolved = resolved;
    return plan;
}

bool wants_prefix(const Plan& plan) {
    return can_share_prefix(plan.recipe, requirements_of(plan));
}

Requirements requirements_of(const Plan& plan) {
    return requirements_of_map(plan.recipe, sampled_part(plan.window, plan.recipe), plan.setup,
                               seconds(plan.recipe, "t-max"));
}

void set_numerics(Plan& plan, const Requirements& requirements, Numerics automatic,
                  const std::optional<StoredNumerics>& stored) {
    if (stored && plan.recipe.is_auto("dt")) automatic.dt = stored->dt;
    if (stored && plan.recipe.is_auto("precision")) automatic = {automatic.dt, stored->precision, ""};
    plan.job = make_job(plan.recipe, plan.setup, requirements, automatic, plan.warnings);
}

std::string too_narrow(const Plan& plan, double shortfall, std::string_view reason) {
    const Window window = make_window(plan.recipe);
    const Axis& axis = requirements_of(plan).is_shift_vertical ? window.y : window.x;
    const double least = shortfall * axis.span.to_double();
    const double grain = std::pow(10.0, std::floor(std::log10(least)) - 1);  // of two digits, rounded up
    return message("@span {} is too narrow: {}; along {} it must be at least {:.2g}", plan.recipe.text("span"), reason,
                   axis.parameter->name, grain * std::ceil(least / grain));
}

Prefix Plan::prefix() const {
    return shared_prefix ? shared_prefix->view() : Prefix{};
}

StoredNumerics Plan::numerics() const {
    return {.dt = job.schedule.dt,
            .precision = job.precision,
            .pause_every = job.schedule.pause_every,
            .prefix = shared_prefix,
            .portions = {window.x.portion, window.y.portion}};
}

void Plan::set_range(ValueRange colours) {
    range = colours;
    recipe = with_auto_range(recipe, colours);
}

}  // namespace pendula
