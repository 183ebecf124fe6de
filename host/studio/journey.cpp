#include "host/studio/journey.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "host/base/error.hpp"
#include "host/recipe/identity.hpp"
#include "host/tune/planner.hpp"
#include "host/tune/survey.hpp"

namespace pendula {
namespace {

const Axis& axis_of(const Window& window, std::size_t index) {
    return index == 0 ? window.x : window.y;
}

Precise middle_of(const Axis& axis) {
    return axis.is_log ? axis.center.log10() : axis.center;
}

// Of `axis`, which an angle reaches by the short way round from `near`.
Journey::Interval interval_of(const Axis& axis, const Axis& near) {
    return {axis.wraps() ? near.center + (axis.center - near.center).wrapped() : middle_of(axis), axis.span};
}

// The least that holds both.
Journey::Interval hull_of(const Journey::Interval& a, const Journey::Interval& b) {
    const auto edge = [&](double side) {
        const Precise one = a.center + a.span * (side / 2), other = b.center + b.span * (side / 2);
        return (one - other).to_double() * side > 0 ? one : other;
    };
    return {(edge(-1) + edge(1)) / 2, edge(1) - edge(-1)};
}

// Two angles widen in proportion, so that their pixels keep their shape.
Journey::View hull_of(const Journey::View& a, const Journey::View& b, const Window& like) {
    Journey::View hull{hull_of(a[0], b[0]), hull_of(a[1], b[1])};
    if (!like.x.is_angle() || !like.y.is_angle()) return hull;
    const Precise tallness = like.y.span / like.x.span;
    if ((hull[1].span - hull[0].span * tallness).to_double() > 0) hull[0].span = hull[1].span / tallness;
    hull[1].span = hull[0].span * tallness;
    return hull;
}

// `like` tells which axes have a log scale.
Recipe with_window(Recipe recipe, const Journey::View& view, const Window& like) {
    const auto center = [&](std::size_t axis) {
        return (axis_of(like, axis).is_log ? view.at(axis).center.power_of_ten() : view.at(axis).center).text(40);
    };
    recipe.set("center", center(0) + "," + center(1));
    recipe.set("span", view[0].span.text(15) + "," + view[1].span.text(15));
    return recipe;
}

}  // namespace

Recipe framed(const Recipe& map, Size frame) {
    auto [x, y] = axes_of(map);
    if (x.is_angle() && y.is_angle()) {
        const bool is_wider = 1.0 * frame.width * y.pixels > 1.0 * frame.height * x.pixels;
        const Precise widening = Precise(1.0 * frame.width * y.pixels) / (1.0 * frame.height * x.pixels);
        if (is_wider) {
            x.span = x.span * widening;
        } else {
            y.span = y.span / widening;
        }
    }
    Recipe result = map;
    result.set("size", fmt::format("{}x{}", frame.width, frame.height));
    result.set("span", x.span.text(15) + "," + y.span.text(15));
    return result;
}

Recipe whole_map_around(const Recipe& part) {
    Recipe whole = part;
    for (const char* name : {"center", "span", "size", "range", "t-max"}) whole.unset(name);
    // Only a run that was lengthened for its depth starts shorter.
    if (seconds(part, "t-max") <= seconds(whole, "t-max") || seconds(part, "transient") >= seconds(whole, "t-max"))
        whole.set("t-max", part.text("t-max"));

    const Window usual(axes_of(whole)), inner(axes_of(part));
    return with_window(whole,
                       hull_of({interval_of(usual.x, usual.x), interval_of(usual.y, usual.y)},
                               {interval_of(inner.x, usual.x), interval_of(inner.y, usual.y)}, usual),
                       usual);
}

Journey::Journey(const Recipe& from, const Recipe& to)
    : from_(draft_plan(from)), to_(draft_plan(to)), is_log_(from_.shown_channel().is_log()) {
    MapIdentity first_map = identity_of(from), last_map = identity_of(to);
    if (from.model().system != to.model().system && first_map["model"] != last_map["model"])
        throw InputError("a movie cannot change the model gradually, and @from has another system than @to");
    for (const Parameter& each : from.schema()) {
        const bool shapes_physics = each.group == Group::pendulum || each.group == Group::start ||
                                    each.group == Group::measure || each.name == "axes";
        if (!shapes_physics || !from.uses(each)) continue;
        const bool is_turned = each.kind == Kind::angle && from.number(each.name) != to.number(each.name);
        if (first_map[each.name] == last_map[each.name] && !is_turned) continue;
        if (each.kind == Kind::choice || each.kind == Kind::axes || from.is_auto(each.name) || to.is_auto(each.name)) {
            throw InputError("a movie cannot change {} gradually, and @from has {} where @to has {}", each.name,
                             from.text(each.name), to.text(each.name));
        }
        swept_.push_back(&each);
    }
    for (const std::string_view name : {"dt", "precision", "channel", "palette"}) {
        const bool is_same_value = parameter(name).shapes_values() && first_map[name] == last_map[name];
        if (is_same_value || from.text(name) == to.text(name)) continue;
        throw InputError("@from has the {0} {1} and @to has {2}; choose one with @{0}", name, from.text(name),
                         to.text(name));
    }

    auto& [first, middle, last] = waypoints_;
    std::array<bool, 2> holds_the_other{true, true};  // whether each end holds the other's centre
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Axis& a = axis_of(from_.window, axis);
        const Axis& b = axis_of(to_.window, axis);
        first.at(axis) = interval_of(a, a);
        last.at(axis) = interval_of(b, a);
        const double offset = std::fabs((last.at(axis).center - first.at(axis).center).to_double());
        holds_the_other[0] = holds_the_other[0] && offset <= (0.5 + 1e-9) * a.span.to_double();
        holds_the_other[1] = holds_the_other[1] && offset <= (0.5 + 1e-9) * b.span.to_double();
        moves_window_ =
            moves_window_ || offset > 1e-9 * a.span.to_double() || std::fabs((a.span / b.span).to_double() - 1) > 1e-9;
    }
    const bool is_recoloured = from.is_auto("range") != to.is_auto("range") ||
                               (!from.is_auto("range") && from_.picture.range != to_.picture.range);
    if (!moves_window_ && !is_sweep() && !is_recoloured && from_.job.schedule.t_max == to_.job.schedule.t_max)
        throw InputError("the movie would begin and end on the same map; give @to another window, or other parameters");

    const bool pulls_back = !holds_the_other[0] && !holds_the_other[1];
    middle = pulls_back ? hull_of(first, last, from_.window) : first;
    leg_stages_ = {pulls_back ? stages_between(first, middle) : 0, stages_between(middle, last)};
}

// The centre moves in step with the span, so that one point of the picture stays where it is, and a target that is
// in view at the start stays in view.
Journey::Interval Journey::interval_at(std::size_t axis, double progress) const {
    const double stage = progress * stages();
    const std::size_t leg = stage < leg_stages_[0] ? 0 : 1;
    const double share = (leg == 0 ? stage : stage - leg_stages_[0]) / leg_stages_.at(leg);
    const Interval& first = waypoints_.at(leg).at(axis);
    const Interval& last = waypoints_.at(leg + 1).at(axis);
    const Precise decades = (last.span / first.span).log10();
    const Precise span = first.span * (decades * share).power_of_ten();
    const Precise left =
        std::fabs(decades.to_double()) < 1e-6 ? Precise(1 - share) : (span - last.span) / (first.span - last.span);
    return {last.center + (first.center - last.center) * left, span};
}

Recipe Journey::at(double progress) const {
    Recipe recipe = with_window(from_.recipe, {interval_at(0, progress), interval_at(1, progress)}, from_.window);
    const auto change_gradually = [&](const Parameter& setting, int digits) {
        const TypedNumber first = from_.recipe.numbers(setting.name)[0], last = to_.recipe.numbers(setting.name)[0];
        const bool stays_in_tau = is_sweep() && first.unit == "tau" && last.unit == "tau";  // which a sweep may change
        const bool is_in_seconds = setting.kind == Kind::time && !stays_in_tau;
        const Precise from = is_in_seconds ? seconds(from_.recipe, setting.name) : first.precise();
        const Precise to = is_in_seconds ? seconds(to_.recipe, setting.name) : last.precise();
        recipe.set(setting.name, (from + (to - from) * progress).text(digits) + (stays_in_tau ? "tau" : ""));
    };
    for (const Parameter* each : swept_) change_gradually(*each, 35);
    change_gradually(parameter("t-max"), 9);
    recipe.unset("range");
    recipe.unset("figure");
    recipe.resolved.reset();
    return recipe;
}

Recipe Journey::covering(double first, double last) const {
    View view;
    std::array<double, 2> pixels{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Interval a = interval_at(axis, first), b = interval_at(axis, last);
        const double ratio = (b.span / a.span).to_double();
        const double shift = ((b.center - a.center) / a.span).to_double();
        const double low = std::min(-0.5, shift - ratio / 2), high = std::max(0.5, shift + ratio / 2);  // in spans of a
        view.at(axis) = {a.center + a.span * ((low + high) / 2), a.span * (high - low)};
        pixels.at(axis) = std::ceil(axis_of(from_.window, axis).pixels * (high - low) / std::min(ratio, 1.0) - 1e-6);
    }
    Recipe recipe = with_window(at(first), view, from_.window);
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

double Journey::intervals_between(double first, double last) const {
    constexpr double most_time_change = 0.025;  // as a share of t_max
    constexpr double most_colour_change = 0.1;  // as a share of the palette
    const auto t_max_at = [&](double progress) {
        return std::lerp(from_.job.schedule.t_max, to_.job.schedule.t_max, progress);
    };
    double intervals = std::fabs(std::log(t_max_at(last) / t_max_at(first))) / most_time_change;
    if (!ranges_.empty() && !from_.picture.palette->has_bands) {
        const auto scaled = [&](ValueRange range) {
            return is_log_ ? ValueRange{std::log(range.low), std::log(range.high)} : range;
        };
        const ValueRange a = scaled(range_at(first)), b = scaled(range_at(last));
        const double width = std::min(std::fabs(a.high - a.low), std::fabs(b.high - b.low));
        intervals = std::max(
            intervals, std::max(std::fabs(b.low - a.low), std::fabs(b.high - a.high)) / width / most_colour_change);
    }
    return std::max(1.0, std::ceil(intervals));
}

void Journey::survey(int stages, Engine& engine, const Control& control) {
    const bool is_given = !from_.recipe.is_auto("range") && !to_.recipe.is_auto("range");
    const int count = is_given ? 1 : stages;
    ranges_.clear();
    for (int station = 0; station <= count; ++station) {
        control.report(static_cast<double>(station) / (count + 1));
        std::optional<ValueRange> range = station == 0       ? from_.picture.range
                                          : station == count ? to_.picture.range
                                                             : std::nullopt;
        if (!range) {
            // The ends get the very colours of their maps.
            const Planner planner(at(1.0 * station / count), {control.stop});
            range = survey_range(station % count == 0 ? planner.finished({control.stop}) : planner.first_guess(),
                                 engine, {control.stop});
        }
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
