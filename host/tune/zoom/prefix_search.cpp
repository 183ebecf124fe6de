#include "host/tune/zoom/prefix_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/tune/zoom/borderline.hpp"

namespace pendula {
namespace {

// A window's spread is how far apart its pendulums are, in radians. Below the first of these their states are linear
// across it, and beyond the second no polynomial fits them.
constexpr double flat_spread = 0.05;
constexpr double widest_spread = 1.5;

// Errors, as shares of the spread. The accuracy promise allows 1/16384, or 6e-5.
constexpr double stride_error = 1e-8;  // of the nodes' integration, in each stride
constexpr double most_error = 4e-6;    // of the interpolation
// From this error on, four corners no longer describe the window, and a full grid of nodes takes over.
constexpr double curving_error = most_error / 4;
// While the window is flat, the error that is seen is the nodes' rounding, which ending the prefix would not cure. So
// more is allowed then; and later, that same noise with a margin.
constexpr double most_flat_error = 25 * most_error;
constexpr double noise_margin = 1.5;
// In radians. No level asks for less at the start, where it would be taken for the window's curving.
constexpr double double_double_noise = 1e-26;

// An exponent is the logarithm of the tangent's length, over the run's, so the tangent may err this many times as much.
constexpr double tangent_allowance = 250;

// The states of a patch's nodes, as surfaces.
struct Snapshot {
    std::vector<Surface> surfaces;
    double spread = 0, error = 0;  // rad
    double tangent_error = 0;      // as a share of the tangent
};

template <class Number>
Snapshot snapshot_of(const Patch<Number>& patch, double unit) {
    const Node<Number>& corner = patch.nodes.back();
    const double norm = tangent_norm(corner, unit);
    Snapshot snapshot;
    for (std::size_t i = 0; i < corner.size(); ++i) {
        const Fit fit = patch.fit_number(i);
        const Role role = corner.flow().roles[i];
        snapshot.surfaces.push_back(fit.surface);
        snapshot.spread = std::max(snapshot.spread, fit.range * corner.weight(i));
        snapshot.error = std::max(snapshot.error, fit.error * corner.weight(i));
        if (is_change(role))
            snapshot.tangent_error = std::max(snapshot.tangent_error, fit.error / (is_rate(role) ? unit : 1) / norm);
    }
    return snapshot;
}

// Keeps the tangents near 1. At the end of the transient each becomes exactly 1, and growth is counted afresh.
template <class Number>
void rescale_tangents(Patch<Number>& patch, double unit, bool ends_transient, std::int64_t& halvings) {
    const double norm = tangent_norm(patch.nodes.back(), unit);
    if (norm == 0) return;
    const int exponent = binary_exponent(norm);
    halvings = ends_transient ? 0 : halvings + exponent;
    for (Node<Number>& node : patch.nodes)
        scale_tangent(node, ends_transient ? 1 / tangent_norm(node, unit) : power_of_two(-exponent));
}

}  // namespace

struct PrefixSearch::Progress {
    double time = 0;  // in the flow's unit
    std::int64_t halvings = 0;
    Snapshot snapshot;
    bool is_flat = true;  // so far
    double noise = 0;     // the error then, as a share of the spread
    double least_spread;  // rad, for doubles
};

// A few nodes in double-doubles hold the window while it is flat, and then a full grid in doubles while it curves.
PrefixSearch::PrefixSearch(SpecAt spec_at, Pace pace, double span, int level, const Control& control)
    : spec_at_(std::move(spec_at)),
      pace_(pace),
      center_(spec_at_(0, 0)),
      span_(span),
      strictness_(std::array{1.0, 1e-2, 1e-4}.at(level)),
      grid_(surface_order, spec_at_, pace_) {
    // Where the window is slow to spread, the rounding of doubles can outgrow it.
    constexpr int most_care = 3;
    for (int care = level; !search(care, control) && care < most_care;) ++care;
}

bool PrefixSearch::search(int care, const Control& control) {
    Patch<Double> grid = grid_;
    const int triggers = grid.nodes[0].flow().trigger_count;
    end_ = {};
    Progress progress{.least_spread = least_spread_for_double * std::array{1.0, 1e2, 1e4, 1e5}.at(care)};
    EventWatch<DoubleDouble> early_watch(triggers, pace_, center_.unit);
    if (span_ < progress.least_spread) {
        if (!follow(Patch<DoubleDouble>(2 + care, spec_at_, pace_), early_watch, progress, control)) return true;
        grid.set_states(progress.snapshot.surfaces);
    }
    EventWatch<Double> watch(early_watch);
    follow(std::move(grid), watch, progress, control);
    return !progress.is_flat || progress.noise <= early_strictness() * most_flat_error;
}

double PrefixSearch::early_strictness() const {
    return std::max(strictness_, double_double_noise / span_ / curving_error);
}

// Returns true when the prefix goes on, but on the full grid.
template <class Number>
bool PrefixSearch::follow(Patch<Number> patch, auto& watch, Progress& progress, const Control& control) {
    const double unit = center_.unit;
    const double end = center_.job.schedule.t_max / unit;
    const double transient = center_.job.settings.transient / unit;
    auto& [time, halvings, snapshot, is_flat, noise, least_spread] = progress;

    Outlook outlook = time == 0 ? watch.open(patch) : Outlook::clear;
    snapshot.spread = std::max(snapshot.spread, time == 0 ? span_ : 0);
    while (outlook == Outlook::clear && time < end) {
        control.report(std::max(time / end, std::log(end_.growth) / std::log(widest_spread / span_)));
        const double next_time = std::min({time + pace_.stride, end, time < transient ? transient : end});
        Patch<Number> next = patch;
        next.advance(next_time - time, strictness_ * stride_error * snapshot.spread);
        const auto is_finite = [](const Number& x) { return std::isfinite(double(x)); };
        if (!std::ranges::all_of(next.nodes.back().state, is_finite)) return false;  // a typed system has escaped
        outlook = watch.watch(patch, next, time, snapshot.spread);
        if (outlook != Outlook::clear) break;
        patch = std::move(next);
        time = next_time;

        rescale_tangents(patch, unit, time == transient, halvings);
        snapshot = snapshot_of(patch, unit);
        const double error = snapshot.error / std::max(snapshot.spread, span_);

        is_flat = is_flat && snapshot.spread < flat_spread;
        if (is_flat) noise = error;
        const double allowed =
            is_flat ? early_strictness() * most_flat_error : strictness_ * most_error + noise_margin * noise;
        if (!(error <= allowed) || snapshot.tangent_error > tangent_allowance * allowed ||
            snapshot.spread > widest_spread)
            return false;
        if (watch.is_settled(time)) {
            end_ = {time,
                    snapshot.spread / span_,
                    snapshot.surfaces,
                    static_cast<int>(snapshot.surfaces.size()),
                    static_cast<int>(watch.surfaces.size()) / surfaces_per_event,
                    halvings};
            end_.surfaces.append_range(watch.surfaces);
        }
        const bool is_curving = error > early_strictness() * curving_error;
        if (std::is_same_v<Number, DoubleDouble> && (snapshot.spread > least_spread || is_curving)) return true;
    }
    if (outlook != Outlook::unclear && end_.time == time) end_.growth = infinity;
    return false;
}

// The end is moved back to the last whole step, and put in its unit of time.
SharedPrefix PrefixSearch::handed_over(const Schedule& schedule) const {
    const double new_unit = schedule.dt / 2;
    const auto steps =
        static_cast<std::uint32_t>(std::min(end_.time * center_.unit / schedule.dt, schedule.steps - 1.0));
    SharedPrefix prefix{steps, end_.surfaces, end_.numbers, end_.events, end_.halvings};
    if (steps == 0) return prefix;

    Patch<Double> grid = grid_;
    grid.set_states({end_.surfaces.begin(), end_.surfaces.begin() + end_.numbers});
    grid.advance(steps * schedule.dt / center_.unit - end_.time, 0);
    for (int i = 0; i < end_.numbers; ++i) {
        const double scale = is_rate(grid.nodes[0].flow().roles[i]) ? new_unit / center_.unit : 1;
        prefix.surfaces[i] = grid.fit([&](int node) { return grid.nodes[node].state[i] * scale; }).surface;
    }
    return prefix;
}

}  // namespace pendula
