#include "host/studio/journey.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "host/error.hpp"
#include "host/survey.hpp"

namespace pendula {
namespace {

const Axis& axis_of(const Plan& plan, std::size_t index) {
    return index == 0 ? plan.window.x : plan.window.y;
}

Precise middle_of(const Axis& axis) {
    return axis.is_log ? axis.center.log10() : axis.center;
}

}  // namespace

Journey::Journey(const Recipe& from, const Recipe& to)
    : from_(outline_plan(from)), to_(outline_plan(to)), is_log_(from.measure().is_log()) {
    for (const Parameter& each : parameters()) {
        const bool shapes_physics = each.group == Group::pendulum || each.group == Group::start ||
                                    each.group == Group::measure || each.name == "axes";
        if (!shapes_physics || !from.uses(each) || from.text(each.name) == to.text(each.name)) continue;
        if (each.kind == Kind::choice || each.kind == Kind::axes || from.is_auto(each.name) || to.is_auto(each.name)) {
            throw InputError("a movie cannot change {} gradually, and --from has {} where --to has {}", each.name,
                             from.text(each.name), to.text(each.name));
        }
        swept_.push_back(&each);
    }
    if (from.text("palette") != to.text("palette")) {
        throw InputError("--from has the palette {} and --to has {}; choose one with --palette", from.text("palette"),
                         to.text("palette"));
    }

    auto& [first, middle, last] = waypoints_;
    double widths_apart = 0;
    bool is_moving =
        is_sweep() || from_.job.schedule.t_max != to_.job.schedule.t_max || from.text("range") != to.text("range");
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Axis& a = axis_of(from_, axis);
        const Axis& b = axis_of(to_, axis);
        const Precise offset = a.is_angle() ? (b.center - a.center).wrapped() : middle_of(b) - middle_of(a);
        first.at(axis) = {middle_of(a), a.span};
        last.at(axis) = {middle_of(a) + offset, b.span};
        widths_apart =
            std::max(widths_apart, std::fabs(offset.to_double()) / std::max(a.span.to_double(), b.span.to_double()));
        is_moving = is_moving || widths_apart > 1e-9 || std::fabs((a.span / b.span).to_double() - 1) > 1e-9;
    }
    if (!is_moving)
        throw InputError(
            "the movie would begin and end on the same map; give --to another window, or other parameters");

    middle = first;
    for (std::size_t axis = 0; axis < 2 && widths_apart > 1; ++axis) {
        const auto& [a, b] = std::tie(first.at(axis), last.at(axis));
        middle.at(axis) = {(a.center + b.center) / 2,
                           ((a.span - b.span).to_double() > 0 ? a.span : b.span) * (widths_apart + 1)};
    }
    leg_stages_ = {widths_apart > 1 ? stages_between(first, middle) : 0, stages_between(middle, last)};
}

// The centre moves in step with the span, so that one point of the picture stays where it is, and a target that is
// in view at the start stays in view.
Journey::Reach Journey::reach_at(std::size_t axis, double progress) const {
    const double stage = progress * stages();
    const std::size_t leg = stage < leg_stages_[0] ? 0 : 1;
    const double share = (leg == 0 ? stage : stage - leg_stages_[0]) / leg_stages_.at(leg);
    const Reach& first = waypoints_.at(leg).at(axis);
    const Reach& last = waypoints_.at(leg + 1).at(axis);
    const Precise decades = (last.span / first.span).log10();
    const Precise span = first.span * (decades * share).power_of_ten();
    const Precise left =
        std::fabs(decades.to_double()) < 1e-6 ? Precise(1 - share) : (span - last.span) / (first.span - last.span);
    return {last.center + (first.center - last.center) * left, span};
}

Recipe Journey::with_window(Recipe recipe, const View& reaches) const {
    const auto center = [&](std::size_t axis) {
        return (axis_of(from_, axis).is_log ? reaches.at(axis).center.power_of_ten() : reaches.at(axis).center)
            .text(40);
    };
    recipe.set("center", center(0) + "," + center(1));
    recipe.set("span", reaches[0].span.text(15) + "," + reaches[1].span.text(15));
    return recipe;
}

Recipe Journey::at(double progress) const {
    Recipe recipe = with_window(from_.recipe, {reach_at(0, progress), reach_at(1, progress)});
    for (const Parameter* each : swept_) {
        const auto value = [&](const Plan& end) {
            return each->kind == Kind::time ? Precise(seconds(end.recipe, each->name))
                                            : end.recipe.numbers(each->name)[0].precise();
        };
        recipe.set(each->name, (value(from_) + (value(to_) - value(from_)) * progress).text(35));
    }
    recipe.set("t-max", fmt::format("{:.9g}", std::lerp(from_.job.schedule.t_max, to_.job.schedule.t_max, progress)));
    for (const char* name : {"dt", "precision"}) {
        if (recipe.text(name) != to_.recipe.text(name)) recipe.unset(name);
    }
    recipe.unset("range");
    recipe.unset("figure");
    recipe.resolved.reset();
    return recipe;
}

Recipe Journey::covering(double first, double last) const {
    View reaches;
    std::array<double, 2> pixels{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Reach a = reach_at(axis, first), b = reach_at(axis, last);
        const double ratio = (b.span / a.span).to_double();
        const double shift = ((b.center - a.center) / a.span).to_double();
        const double low = std::min(-0.5, shift - ratio / 2), high = std::max(0.5, shift + ratio / 2);  // in spans of a
        reaches.at(axis) = {a.center + a.span * ((low + high) / 2), a.span * (high - low)};
        pixels.at(axis) = std::ceil(axis_of(from_, axis).pixels * (high - low) / std::min(ratio, 1.0) - 1e-6);
    }
    Recipe recipe = with_window(at(first), reaches);
    recipe.set("size", fmt::format("{:.0f}x{:.0f}", pixels[0], pixels[1]));
    return recipe;
}

int Journey::stages_between(const View& first, const View& last) {
    double most = 1;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const auto& [a, b] = std::tie(first.at(axis), last.at(axis));
        const double doublings = std::fabs(std::log2((b.span / a.span).to_double()));
        const double widths =
            std::fabs((b.center - a.center).to_double()) / std::max(a.span.to_double(), b.span.to_double());
        most = std::max({most, doublings, 2 * widths});
    }
    return static_cast<int>(std::min(std::ceil(most - 1e-9), 1e6));
}

void Journey::survey(int stages, Engine& engine, const Control& control) {
    const bool is_given = !from_.recipe.is_auto("range") && !to_.recipe.is_auto("range");
    const int count = is_given ? 1 : stages;
    ranges_.clear();
    for (int station = 0; station <= count; ++station) {
        control.report(static_cast<double>(station) / (count + 1));
        std::optional<ValueRange> range = station == 0 ? from_.range : station == count ? to_.range : std::nullopt;
        if (!range) range = survey_range(make_plan(at(1.0 * station / count), {control.stop}), engine, {control.stop});
        ranges_.push_back(is_log_ ? ValueRange{std::log(range->low), std::log(range->high)} : *range);
    }
    for (int pass = 0; pass < 4; ++pass) {
        const std::vector<ValueRange> rough = ranges_;
        for (int i = 1; i < count; ++i) {
            ranges_[i] = {(rough[i - 1].low + 2 * rough[i].low + rough[i + 1].low) / 4,
                          (rough[i - 1].high + 2 * rough[i].high + rough[i + 1].high) / 4};
        }
    }
}

ValueRange Journey::range_at(double progress) const {
    const double position = progress * static_cast<double>(ranges_.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(position), ranges_.size() - 2);
    const auto between = [&](double ValueRange::* end) {
        const double value =
            std::lerp(ranges_[before].*end, ranges_[before + 1].*end, position - static_cast<double>(before));
        return is_log_ ? std::exp(value) : value;
    };
    return {between(&ValueRange::low), between(&ValueRange::high)};
}

}  // namespace pendula
