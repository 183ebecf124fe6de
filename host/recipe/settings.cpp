#include "host/recipe/settings.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/identity.hpp"
#include "host/system/system.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {
namespace {

void check_all_apply(const Recipe& recipe) {
    for (const Parameter& given : recipe.schema()) {
        if (!recipe.is_set(given.name) || recipe.has(given)) continue;
        const auto owners = [&](const auto& entries, const auto& has_it) {
            return alternatives(names_of(entries | std::views::filter(has_it)));
        };
        const std::string option = message("@{} {}", given.name, recipe.text(given.name));
        if (std::ranges::any_of(measures(),
                                [&](const MeasureEntry& each) { return lists(each.settings, given.name); })) {
            throw InputError(
                "{} is not an option of {} maps; it belongs to {}", option, recipe.measure().name,
                owners(measures(), [&](const MeasureEntry& each) { return applies(given, recipe.model(), each); }));
        }
        throw InputError(
            "{} is not an option of the {} model; it needs @model {}", option, recipe.model().name,
            owners(models(), [&](const ModelEntry& each) { return applies(given, each, recipe.measure()); }));
    }
}

std::uint32_t watched_of_typed(const Recipe& recipe, const ModelEntry& model) {
    const std::vector<std::string> angles = names_of(model.variables | std::views::filter(&Variable::is_angle));
    for (const auto& [setting, names] : {std::pair{"flip", &angles}, {"event", &model.system->event_names}}) {
        if (!recipe.is_default(setting))
            return 1U << (std::ranges::find(*names, recipe.text(setting)) - names->begin());
    }
    return ~0U;
}

std::uint32_t watched_arms(const Recipe& recipe, const ModelEntry& model) {
    if (model.is_typed()) return watched_of_typed(recipe, model);
    const std::string arm = recipe.text("flip");
    if (arm == "outer" && model.arms == 1)
        throw InputError("@flip outer needs a second arm, which the {} model lacks", model.name);
    return arm == "either" ? ~0U : arm == "inner" ? 1U : 1U << (model.arms - 1);
}

// The slot of the start value that a setting names.
int variable_named_by(const Recipe& recipe, std::string_view setting) {
    if (const Parameter* variable = find_quantity(recipe.model(), recipe.text(setting))) return variable->slot;
    throw InputError("@{} {} is not a start value of the {} model", setting, recipe.text(setting), recipe.model().name);
}

ValueRange checked_range(const Recipe& recipe, const Channel& channel) {
    const std::vector<TypedNumber> ends = recipe.numbers("range");
    const ValueRange range{ends[0].value(), ends[1].value()};
    if (range.low == range.high) throw InputError("@range needs two different values, got {}", recipe.text("range"));
    if (channel.is_log() && std::min(range.low, range.high) <= 0) {
        throw InputError("@range must be positive, since {} maps have a log scale, got {}", recipe.measure().name,
                         recipe.text("range"));
    }
    return range;
}

void check_bands(const Recipe& recipe) {
    const std::string palette = recipe.text("palette");
    if (recipe.measure().kind != ValueKind::event_time)
        throw InputError("@palette {} shows times, which {} maps do not hold", palette, recipe.measure().name);
    if (recipe.model().is_typed())
        throw InputError("@palette {} counts in √(l1/g), which a typed system lacks", palette);
    if (std::isinf(tau_of(recipe)))
        throw InputError("@palette {} counts in √(l1/g), so it needs a positive @g, got 0", palette);
    if (!recipe.is_auto("range"))
        throw InputError("@palette {} has fixed bands, so @range must be auto, got {}", palette, recipe.text("range"));
}

}  // namespace

void specialise(PendulumSettings& pendulum, const std::function<bool(const Parameter&)>& varies) {
    if (!pendulum.model->is_typed()) return;
    std::uint64_t zeros = 0;
    for (const auto& [row, value, typed] : pendulum.quantities) {
        if (row->group == Group::pendulum && value->to_double() == 0 && !varies(*row))
            zeros |= 1ULL << (row->slot - parameter_slot(0));
    }
    pendulum.model = &with_zeros(*pendulum.model, zeros);
}

PendulumSettings pendulum_of(const Recipe& recipe) {
    check_all_apply(recipe);
    PendulumSettings pendulum{&recipe.model()};
    for (const Parameter& each : quantities_of(recipe.model())) {
        pendulum.quantities.push_back({.row = &each, .typed = recipe.text(each.name)});
        if (!recipe.is_auto(each.name)) pendulum.quantities.back().value = recipe.numbers(each.name)[0].precise();
    }
    specialise(pendulum, [&](const Parameter& each) { return recipe.is_axis(each) && !recipe.is_set(each.name); });
    return pendulum;
}

Settings settings_of(const Recipe& recipe) {
    Settings settings{pendulum_of(recipe)};
    settings.measure = &recipe.measure();
    settings.channels = channels_of(*settings.model, *settings.measure);
    settings.watched = watched_arms(recipe, *settings.model);
    if (!recipe.is_default("invariant")) settings.invariant = recipe.text("invariant");
    if (recipe.text("tangent") != "all") settings.tangent = variable_named_by(recipe, "tangent");
    settings.perturb = recipe.numbers("perturb")[0].precise();
    settings.threshold = recipe.numbers("threshold")[0].precise();
    settings.t_max = seconds(recipe, "t-max");
    settings.transient = seconds(recipe, "transient");
    if (!recipe.is_auto("dt")) settings.dt = seconds(recipe, "dt");
    if (!recipe.is_auto("precision")) settings.precision = precision_named(recipe.text("precision"));
    const std::string shortcuts = recipe.text("shortcuts");
    settings.energy_skip = shortcuts == "all" || shortcuts == "skip";
    settings.mirror = shortcuts == "all" || shortcuts == "mirror";

    if (settings.transient >= settings.t_max) {
        throw InputError("@transient must be shorter than @t-max ({:g} s), got {}", settings.t_max,
                         recipe.text("transient"));
    }
    if (recipe.number("perturb") >= recipe.number("threshold")) {
        throw InputError("@perturb must be smaller than @threshold ({:g}{}), got {}", recipe.number("threshold"),
                         recipe.row("threshold").unit, recipe.text("perturb"));
    }
    return settings;
}

PictureSettings picture_of(const Recipe& recipe) {
    PictureSettings picture{.channel = recipe.has(parameter("channel")) ? variable_named_by(recipe, "channel") : 0,
                            .palette = find_named(palettes(), recipe.text("palette")),
                            .samples = static_cast<int>(recipe.number("samples")),
                            .is_figure = recipe.text("figure") == "on",
                            .dpi = recipe.is_auto("dpi") ? 0 : recipe.number("dpi")};
    if (picture.palette->has_bands) check_bands(recipe);
    if (!recipe.is_auto("range"))
        picture.range = checked_range(recipe, channels_of(recipe.model(), recipe.measure()).at(picture.channel));
    return picture;
}

MapSettings map_settings_of(const Recipe& recipe) {
    const AxisSettings axes = axes_of(recipe);
    if (axes[0].parameter == axes[1].parameter)
        throw InputError("a map needs two quantities, and this system has one; give it a parameter");
    MapSettings map{settings_of(recipe), picture_of(recipe), axes, resolved_of(recipe)};
    for (const AxisSetting& axis : axes) {
        if (const std::string_view name = axis.parameter->name; recipe.is_set(name))
            throw InputError("@{0} {1} has no effect, since {0} is an axis of the map; use @center, or other @axes",
                             name, recipe.text(name));
    }
    if (!map.resolved.numerics && recipe.is_outer_arm_given() && recipe.is_axis(parameter("l2")))
        throw InputError("the axis l2 has no effect, since com2 and inertia2 describe the outer arm");
    if (const std::optional<ValueRange> range = map.resolved.range; range && !map.picture.range) {
        if (range->low == range->high ||
            (map.settings.channels.at(map.picture.channel).is_log() && std::min(range->low, range->high) <= 0))
            throw InputError("the recipe's resolved.range does not fit its map; removing resolved is safe");
        map.picture.range = range;
    }
    return map;
}

}  // namespace pendula
