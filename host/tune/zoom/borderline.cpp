#include "host/tune/zoom/borderline.hpp"

#include <algorithm>
#include <cmath>

namespace pendula {
namespace {

constexpr int longest_pass = 30;  // strides

using EventSurfaces = std::array<Surface, surfaces_per_event>;

Surface constant_surface(double value) {
    Surface surface{};
    surface[0][0] = value;
    return surface;
}

// A trigger as seen from one side of the top.
struct Reading {
    double height;  // the sine of the angle still to go; negative past the top
    double rate;    // of the height
    bool is_near;   // within 60°
};

template <class Number>
Reading read(const Node<Number>& node, int trigger, double side) {
    const Arm<Number> arm = node.flow().trigger(node.state.data(), trigger);
    const double x(arm.direction.x), y(arm.direction.y);
    const double radius = std::sqrt(x * x + y * y);
    return {side * y / radius, side * double(arm.rate) * x / radius, x < -radius / 2};
}

// Far enough from the top, in radians, that neither f32 nor a start between the nodes can be on the other side.
double clearance(double spread) {
    return 0.002 + 0.05 * spread;
}

double tolerance_at(double spread) {
    return 1e-8 * spread;
}

struct Turn {
    double time;    // from now
    double height;  // there
    bool is_found;  // or else the node has gone over the top for good, or lingers
};

// Roughly where a node turns back.
template <class Number>
Turn find_turn(Node<Number> node, int trigger, double side, double stride, double spread) {
    Turn turn{0, read(node, trigger, side).height, false};
    bool has_approached = read(node, trigger, side).rate < 0;
    for (int step = 0; step < 2 * longest_pass && !turn.is_found && turn.height > -0.7; ++step) {
        node.advance(stride / 2, tolerance_at(spread));
        const Reading now = read(node, trigger, side);
        turn = {turn.time + stride / 2, std::min(turn.height, now.height), has_approached && now.rate >= 0};
        has_approached = has_approached || now.rate < 0;
    }
    return turn;
}

struct Peak {
    double time = 0;  // from now
    double overshoot = 0;
    double curvature = 0;  // of the height
};

// Moves the node to where its height is least, by the secant method on the rate.
template <class Number>
std::optional<Peak> move_to_peak(Node<Number>& node, int trigger, double side, double guess, double stride,
                                 double spread) {
    node.advance(guess, tolerance_at(spread));
    Peak peak{.time = guess};
    double rate = read(node, trigger, side).rate;
    double step = -stride / 8;
    for (int iteration = 0; iteration < 40; ++iteration) {
        node.advance(step, tolerance_at(spread));
        peak.time += step;
        const Reading now = read(node, trigger, side);
        if (std::fabs(step) > 1e-7 * stride) peak.curvature = (now.rate - rate) / step;
        if (!(peak.curvature > 0) || !now.is_near) break;
        rate = now.rate;
        step = std::clamp(-rate / peak.curvature, -stride, stride);
        peak.overshoot = -now.height;
        if (std::fabs(step) < 1e-12 * stride) return peak;
    }
    return std::nullopt;
}

// The time before its peak at which a node is s² below it, as the coefficients of s, s² and s³.
template <class Number>
std::optional<std::array<double, 3>> lead_time(Node<Number> node, int trigger, double side, const Peak& peak,
                                               double longest) {
    std::array<double, 3> roots{};
    std::array<double, 3> ratios{};  // time over root; then their divided differences
    for (int i = 0; i < 3; ++i) {
        node.advance(-longest / 3, 1e-13);
        roots[i] = std::sqrt(read(node, trigger, side).height + peak.overshoot);
        if (!(roots[i] > (i == 0 ? 0 : roots[i - 1]))) return std::nullopt;
        ratios[i] = longest * (i + 1) / 3 / roots[i];
    }
    const double first = (ratios[1] - ratios[0]) / (roots[1] - roots[0]);
    const double second = ((ratios[2] - ratios[1]) / (roots[2] - roots[1]) - first) / (roots[2] - roots[0]);
    return std::array{ratios[0] - first * roots[0] + second * roots[0] * roots[1],
                      first - second * (roots[0] + roots[1]), second};
}

}  // namespace

template <class Number>
Outlook EventWatch<Number>::open(const Patch<Number>& patch) {
    for (int trigger = 0; trigger < std::ssize(passes_); ++trigger) {
        const Reading corner = read(patch.nodes.back(), trigger, 1);
        const Fit height = patch.fit([&](int node) { return read(patch.nodes[node], trigger, 1).height; });
        if (!corner.is_near || std::fabs(height.surface[0][0]) > height.range) continue;
        if (patch.nodes.back().flow().is_one_way) return Outlook::unclear;
        if (height.range == 0) return Outlook::all_finish;

        // The arm must sweep over the whole window at once. Starts on the side that it comes from flip as it does.
        Node<Number> later = patch.nodes.back();
        later.advance(pace_.stride / 2, 0);
        const double move = read(later, trigger, 1).height - corner.height;
        if (std::fabs(move) < 4 * height.range) return Outlook::unclear;
        const double side = move > 0 ? 1 : -1;
        const double seconds = pace_.stride / 2 * unit_;
        const bool is_from_rest = std::fabs(corner.rate) * pace_.stride < std::fabs(move);

        // From rest the arm covers a distance that goes as the time squared, and otherwise as the time.
        EventSurfaces event{};
        event[event_overshoot] =
            patch.fit([&](int node) { return read(patch.nodes[node], trigger, -side).height; }).surface;
        if (is_from_rest) {
            event[event_time_linear] = constant_surface(seconds / std::sqrt(std::fabs(move)));
        } else {
            event[event_time_quadratic] = constant_surface(unit_ / std::fabs(corner.rate));
        }
        surfaces.append_range(event);
        passes_[trigger] = {side, pace_.stride};
    }
    return Outlook::clear;
}

template <class Number>
Outlook EventWatch<Number>::watch(const Patch<Number>& before, const Patch<Number>& after, double time, double spread) {
    Outlook outlook = Outlook::clear;
    for (int trigger = 0; trigger < std::ssize(passes_); ++trigger) {
        if (passes_[trigger].side != 0) outlook = std::max(outlook, follow_pass(trigger, before, time));
        if (passes_[trigger].side != 0) continue;

        const double side = read(before.nodes.back(), trigger, 1).height < 0 ? -1 : 1;
        bool comes_close = false;
        for (std::size_t node = 0; node < before.nodes.size() && !comes_close; ++node) {
            const Reading from = read(before.nodes[node], trigger, side);
            const Reading to = read(after.nodes[node], trigger, side);
            const double dip = from.rate < 0 && to.rate > 0 ? from.rate * pace_.stride / 2 : 0;
            const bool is_harmless = side < 0 && before.nodes[node].flow().is_one_way && to.rate <= 0;  // it only falls
            comes_close = !is_harmless && from.is_near && std::min(from.rate, to.rate) < 0 &&
                          std::min(from.height, to.height) + dip < clearance(spread);
        }
        if (comes_close && side < 0 && before.nodes.back().flow().is_one_way) return Outlook::unclear;
        if (comes_close) outlook = std::max(outlook, add_borderline_event(trigger, before, side, time, spread));
    }
    return outlook;
}

template <class Number>
bool EventWatch<Number>::is_settled(double time) const {
    return std::ranges::all_of(passes_, [&](const Pass& pass) { return pass.settled_at <= time; });
}

template <class Number>
Outlook EventWatch<Number>::follow_pass(int trigger, const Patch<Number>& patch, double time) {
    Pass& pass = passes_[trigger];
    if (time < pass.settled_at) return Outlook::clear;
    const auto is_back = [&](const Node<Number>& node) { return read(node, trigger, pass.side).height > 0; };
    if (std::ranges::all_of(patch.nodes, is_back)) {
        pass.side = 0;
        return Outlook::clear;
    }
    const auto is_leaving = [&](const Node<Number>& node) { return read(node, trigger, pass.side).rate > 0; };
    return std::ranges::all_of(patch.nodes, is_leaving) ? Outlook::clear : Outlook::unclear;
}

template <class Number>
Outlook EventWatch<Number>::add_borderline_event(int trigger, const Patch<Number>& patch, double side, double time,
                                                 double spread) {
    const double stride = pace_.stride;
    const auto turn_of = [&](const Node<Number>& node) { return find_turn(node, trigger, side, stride, spread); };
    if (std::ranges::all_of(patch.nodes, [&](const auto& node) { return turn_of(node).height < -clearance(spread); })) {
        return Outlook::all_finish;
    }
    const Turn turn = turn_of(patch.nodes.back());
    if (!turn.is_found) return Outlook::unclear;

    std::vector<Node<Number>> at_peak = patch.nodes;
    std::vector<Peak> peaks;
    for (Node<Number>& node : at_peak) {
        const std::optional<Peak> peak = move_to_peak(node, trigger, side, turn.time - stride / 4, stride, spread);
        if (!peak) return Outlook::unclear;
        peaks.push_back(*peak);
    }
    const Fit overshoot = patch.fit([&](int node) { return peaks[node].overshoot; });
    const Fit peak_time = patch.fit([&](int node) { return (time + peaks[node].time) * unit_; });
    const double highest = std::ranges::max(peaks, {}, &Peak::overshoot).overshoot;
    // The edge must be placed to within half of the shift that the accuracy promise allows, and the time to 0.1 %.
    if (overshoot.error > 3e-5 * overshoot.range + 1e-7 * spread + 1e-14 * std::fabs(highest)) return Outlook::unclear;
    if (peak_time.error > 1e-3 * peak_time.surface[0][0]) return Outlook::unclear;

    if (highest + overshoot.range > 0) {
        const double longest = std::sqrt(2 * std::max(highest, 1e-5) / peaks.back().curvature);
        std::vector<std::array<double, 3>> leads;
        for (std::size_t node = 0; node < peaks.size(); ++node) {
            const auto lead = lead_time(at_peak[node], trigger, side, peaks[node], longest);
            if (!lead) return Outlook::unclear;
            leads.push_back(*lead);
        }
        EventSurfaces event{};
        event[event_overshoot] = overshoot.surface;
        event[event_time_constant] = peak_time.surface;
        for (int term = event_time_linear; term <= event_time_cubic; ++term)
            event.at(term) =
                patch.fit([&](int node) { return -leads[node][term - event_time_linear] * unit_; }).surface;
        surfaces.append_range(event);
    }
    passes_[trigger] = {side, time + std::ranges::max(peaks, {}, &Peak::time).time + stride};
    return Outlook::clear;
}

template class EventWatch<Double>;
template class EventWatch<DoubleDouble>;

}  // namespace pendula
