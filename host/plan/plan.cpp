#include "host/plan/plan.hpp"

#include <cmath>

#include "host/base/error.hpp"
#include "host/plan/motion_survey.hpp"
#include "host/plan/sample.hpp"
#include "host/recipe/identity.hpp"
#include "kernels/typed/equations.hpp"

namespace pendula {
namespace {

Mirror find_mirror(const Settings& settings, const Window& window, const Setup& setup) {
    const ModelEntry& model = *settings.model;
    if (!model.has_mirror || !settings.measure->has_mirror || !settings.mirror) return {};

    // The mirror image of a tangent along every variable is another tangent: its θ and ω parts are negated, and its φ
    // parts are not. The two grow alike only while the motion stays in the plane, where those parts do not mix.
    const bool needs_a_plane = settings.measure->hooks.tangent && !settings.tangent;
    for (int i = 0; i < model.variable_count(); ++i) {
        const Variable& variable = model.variables[i];
        if (!variable.is_odd && !needs_a_plane) continue;
        if (!variable.is_odd && model.is_typed()) return {};
        const Axis* axis = window.x.parameter->slot == i   ? &window.x
                           : window.y.parameter->slot == i ? &window.y
                                                           : nullptr;
        const bool is_own_image = axis != nullptr
                                      ? variable.is_odd && axis->is_symmetric()
                                      : setup[variable.is_angle && !model.is_typed() ? slot::sine_of(i) : i] == 0;
        if (!is_own_image) return {};
    }
    const auto is_reversed = [&](const Axis& axis) {
        return axis.parameter->group == Group::start && model.variables[axis.parameter->slot].is_odd;
    };
    return {is_reversed(window.x), is_reversed(window.y)};
}

// A given dt, or f32, is obeyed from the first step to the last.
bool asks_for_accuracy(const Settings& settings) {
    return !settings.dt && settings.precision != Precision::f32;
}

// Extrapolation to 32 digits needs smooth equations.
bool has_kinks(const ModelEntry& model) {
    const auto is_kinked = [](const Tape& tape) { return tape.uses({Op::magnitude, Op::sign, Op::larger}); };
    return model.is_typed() && (is_kinked(model.equations->slopes) || is_kinked(model.equations->events));
}

bool can_share_prefix(const Settings& settings, const Requirements& requirements) {
    // In radians. At the first spread the engines could take over at once; a typed system's prefix costs more to find.
    const double widest_span = !settings.model->is_typed() ? 0.2 : has_kinks(*settings.model) ? 0 : 1e-5;
    return asks_for_accuracy(settings) && settings.measure->hooks.deep_zoom && requirements.span < widest_span;
}

void check_resolution(Draft& draft, const Requirements& requirements, bool is_stored) {
    const bool shares = can_share_prefix(draft.settings, requirements);
    const double shortfall = shares ? finest_span / requirements.span : finest_shift / requirements.shift;
    if (shortfall <= 1) return;
    const std::string problem = too_narrow(
        draft, shortfall,
        shares ? "deep zoom ends at 1e-18°, or its like on other axes"
        : has_kinks(*draft.settings.model)
            ? "rounding would draw the picture, since deep zoom needs formulas without abs, sign, min and max"
            : message("rounding would draw the picture, since deep zoom needs an automatic @dt, no @precision "
                      "f32, a window that is narrow on both axes, and a measure other than energy-error"));
    if (!asks_for_accuracy(draft.settings)) return draft.warnings.push_back(problem);
    if (!is_stored) throw InputError("{}", problem);
}

void take_stored_prefix(Draft& draft, const StoredNumerics& stored) {
    const SharedPrefix& prefix = *stored.prefix;
    if (!draft.settings.measure->hooks.deep_zoom || stored.stretch.most > 1 ||
        prefix.steps >= draft.job.schedule.steps || prefix.numbers != numbers_in_state(draft.job) ||
        prefix.view().surface_count() != std::ssize(prefix.surfaces)) {
        throw InputError("the recipe's resolved.prefix does not fit its map; removing resolved is safe");
    }
    draft.shared_prefix = stored.prefix;
    draft.window.x.portion = stored.portions[0];
    draft.window.y.portion = stored.portions[1];
    draft.mirror = {};
}

}  // namespace

Draft draft_plan(const Recipe& recipe) {
    const auto [settings, picture, axes, resolved] = map_settings_of(recipe);
    const Window window(axes);
    Draft draft{recipe, settings, picture, window, make_setup(settings)};
    draft.recipe.made_by = {};
    draft.recipe.resolved = resolved;
    for (const AxisSetting& axis : axes) assign(draft.setup, *axis.parameter, axis.center);
    check_measure_is_defined(settings, draft.setup);
    if (settings.model->is_typed())
        survey_motion(draft.settings, sample_of(draft.sampled_window(), draft.setup, surveyed_starts).starts);
    const std::optional<StoredNumerics> stored = resolved.numerics;
    draft.mirror = find_mirror(draft.settings, window, draft.setup);

    Requirements requirements = draft.requirements();
    check_resolution(draft, requirements, stored.has_value());
    if (can_share_prefix(draft.settings, requirements))
        requirements = after_growth(requirements, 1 / requirements.span);
    draft.set_numerics(requirements, first_guess(requirements), stored);

    if (stored && resolved.has_whole_plan()) {
        draft.job.schedule.pause_every = stored->pause_every;
        draft.job.settings.can_escape = stored->can_escape && settings.model->is_typed();
        if (!settings.dt) {
            draft.job.stretch = stored->stretch;
            draft.job.settings.restores_energy = stored->restores_energy && settings.measure->has_barrier;
        }
        if (stored->prefix) take_stored_prefix(draft, *stored);
        return draft;
    }

    // A map of format 1 had a prefix only if it was narrow on both axes, even along one of a single pixel.
    if (stored && !can_share_prefix(draft.settings, requirements_of_map(draft.settings, window, draft.setup)))
        draft.recipe.resolved->numerics = draft.numerics();
    return draft;
}

std::string too_narrow(const Draft& draft, double shortfall, std::string_view reason) {
    const Axis& axis = draft.requirements().is_shift_vertical ? draft.window.y : draft.window.x;
    const double least = shortfall * axis.span.to_double();
    const double grain = std::pow(10.0, std::floor(std::log10(least)) - 1);  // of two digits, rounded up
    return message("@span {} is too narrow: {}; along {} it must be at least {:.2g}", draft.recipe.text("span"), reason,
                   axis.parameter->name, grain * std::ceil(least / grain));
}

bool Draft::wants_prefix() const {
    return can_share_prefix(settings, requirements());
}

StoredNumerics Draft::numerics() const {
    return {.dt = job.schedule.dt,
            .precision = job.precision,
            .pause_every = job.schedule.pause_every,
            .stretch = job.stretch,
            .restores_energy = job.settings.restores_energy,
            .can_escape = job.settings.can_escape,
            .prefix = shared_prefix,
            .portions = {window.x.portion, window.y.portion}};
}

void Draft::set_numerics(const Requirements& required, Numerics automatic,
                         const std::optional<StoredNumerics>& stored) {
    if (stored && !settings.dt) automatic.dt = stored->dt;
    if (stored && !settings.precision) automatic = {automatic.dt, stored->precision, ""};
    job = make_piloted_job(settings, setup, required, automatic, warnings);
}

void Draft::set_range(ValueRange colours) {
    picture.range = colours;
    recipe = with_auto_range(recipe, colours);
}

Plan Plan::at_size(Size size) const {
    Plan resized = *this;
    resized.window = window.at_size(size);
    return resized;
}

}  // namespace pendula
