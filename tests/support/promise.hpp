// Random maps, and a judge of the accuracy promise that goes by all of a map's pixels and far finer numerics.
#pragma once

#include "host/plan/sample.hpp"
#include "host/tune/agreement.hpp"
#include "host/tune/zoom/deep_plan.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {

struct Judgement {
    int steady = 0, right = 0;

    double share() const { return 1.0 * right / steady; }
};

inline Judgement judge(const Plan& plan) {
    const double dt = std::min(plan.job.schedule.dt / 8, widest_step(plan.requirements()) / 4);
    Plan precise = with_steps(plan, plan.settings.t_max, dt, 2);
    make_plain(precise.job);
    const Starts grid = plan.window.starts(plan.setup, whole(plan));
    const auto values_at = [&](const Plan& numerics, const auto& moved) {
        std::vector<Setup> starts;
        for (std::uint32_t i = 0; i < grid.source().size(); ++i) starts.push_back(moved(sample(grid.source(), i)));
        return run_on_cpu(numerics.job, starts, {}, numerics.prefix());
    };

    const Results got = values_at(plan, std::identity{}), truth = values_at(precise, std::identity{});
    std::vector<Results> neighbours;
    for (const Shift& shift : sample_of(plan.window, plan.setup, 8).shifts) {
        for (const double sign : {1, -1})
            neighbours.push_back(values_at(precise, [&](const Setup& start) { return shift.applied(start, sign); }));
    }
    const Agreement agreement(plan.settings, plan.setup);
    Judgement judgement;
    for (std::size_t i = 0; i < truth.count(); ++i) {
        const auto is_near = [&](const Results& each) {
            return agreement.holds(each.outcome(i), truth.outcome(i), 0.5);
        };
        if (!std::ranges::all_of(neighbours, is_near)) continue;
        ++judgement.steady;
        judgement.right += agreement.holds(got.outcome(i), truth.outcome(i)) ? 1 : 0;
    }
    return judgement;
}

// Zooms in thirty times at once on a late flip, since a narrow window elsewhere is mostly flat.
inline std::string window_on_detail(const std::string& settings, double span, Dice& dice) {
    std::string center = fmt::format("{:.3f},{:.3f}", dice.between(100, 170), dice.between(-170, 170));
    double wider = 30;  // degrees
    while (wider > span) {
        const Plan plan =
            Planner(recipe_of(fmt::format("{} size=12 center={} span={:.3g}", settings, center, wider))).first_guess();
        std::vector<double> times = values_of(render_field(plan, *open_cpu_engine()));
        std::ranges::replace(times, infinity, 0);
        const auto latest = static_cast<int>(std::ranges::max_element(times) - times.begin());
        center = plan.window.x.pixel_center(latest % 12).text() + "," + plan.window.y.pixel_center(latest / 12).text();
        wider /= 30;
    }
    return fmt::format("center={} span={:.3g} ", center, span);
}

// Settings, less the size. A quarter are deep zooms.
inline std::string random_map(std::uint64_t seed) {
    Dice dice(seed);
    const auto one_of = [&](const std::vector<std::string>& texts) { return dice.among(texts) + " "; };
    const bool is_deep = seed % 4 == 3;
    const int kind = dice.below(is_deep ? 6 : 9);
    std::string settings =
        kind < 6 ? dice.pendulum() : one_of({"model=single", "model=spring", "model=spherical phi1=40"});
    if (!is_deep && dice.below(5) == 0) settings += fmt::format("damping={:.2f} ", dice.between(0.02, 0.4));
    std::string measure = one_of({"flip", "flip", "flip", "lyapunov", "divergence", "state"});
    if (settings.contains("spherical") && measure == "flip ") measure = "lyapunov ";
    const bool has_events = measure == "flip " || measure == "divergence ";

    if (is_deep) {
        const double decades = dice.between(0, 10);
        const double t_max = has_events ? 20 + 6 * decades : 6 + 2 * decades;
        settings +=
            window_on_detail(fmt::format("{}t-max={:.0f}", settings, 20 + 6 * decades), std::pow(10, -decades), dice);
        return fmt::format("{}measure={}t-max={:.0f}", settings, measure, t_max);
    }
    if (kind < 6 && dice.below(5) == 0) {
        settings += one_of({"axes=theta1,omega2", "axes=theta1,l1:log theta2=60", "axes=omega1,omega2"});
    } else if (kind < 6 && dice.below(4) != 0) {
        const double x = dice.between(-180, 180), y = dice.between(-180, 180);
        settings += fmt::format("center={:.1f},{:.1f} span={:.3g} ", x, y, std::pow(10, dice.between(1, 2.5)));
    }
    return fmt::format("{}measure={}t-max={:.0f}", settings, measure,
                       has_events ? dice.between(8, 100) : dice.between(3, 25));
}

}  // namespace pendula::testing
