#include "host/tune/zoom/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/threads.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"

namespace pendula {
namespace {

constexpr int pilot_side = 20;

bool is_within(double share, double value, double truth) {
    return value == truth || std::fabs(value - truth) <= share * std::min(std::fabs(truth), std::fabs(value));
}

}  // namespace

Pilot::Pilot(const Plan& careful, const Control& control)
    : t_max_(std::min(careful.job.schedule.t_max, careful.prefix_seconds() + 30000 * careful.job.schedule.dt)),
      truth_(run(careful, 0, control)),
      is_steady_(truth_.size(), true) {
    for (const double shift : {-2.0 / 16384, 2.0 / 16384}) {
        const std::vector<double> shifted = run(careful, shift, control);
        for (std::size_t i = 0; i < truth_.size(); ++i)
            is_steady_[i] = is_steady_[i] && is_within(0.005, shifted[i], truth_[i]);
    }
}

bool Pilot::approves(Plan plan, const Control& control) const {
    const std::vector<double> values = run(std::move(plan), 0, control);
    int wrong = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        wrong += is_steady_[i] && !is_within(0.01, values[i], truth_[i]) ? 1 : 0;
    return 100L * wrong <= std::ranges::count(is_steady_, true);
}

// On the CPU, whatever renders the map: the bits are the same, and so few pendulums cannot fill a GPU.
std::vector<double> Pilot::run(Plan plan, double shift, const Control& control) const {
    plan = plan.at_size({pilot_side, pilot_side});
    if (t_max_ < plan.job.schedule.t_max) {
        reschedule(plan.job, std::max(t_max_, plan.prefix_seconds() + plan.job.schedule.dt), plan.job.schedule.dt);
        plan.job.settings.transient = 0;
    }
    Starts starts = plan.window.starts(plan.setup, whole(plan));
    for (double& position : starts.column(slot::across, Along::x)) position += shift;
    const Source source = starts.source(plan.prefix());
    std::vector<double> values(source.size());
    open_cpu_engine(worker_threads())->run(plan.job, source, values, {control.stop});
    return values;
}

}  // namespace pendula
