#include "host/tune/zoom/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/threads.hpp"
#include "host/render/engines/cpu.hpp"
#include "host/render/render.hpp"

namespace pendula {
namespace {

constexpr int pilot_side = 20;

}  // namespace

Pilot::Pilot(const Plan& careful, const Control& control)
    : t_max_(std::min(careful.job.schedule.t_max, careful.prefix_seconds() + 30000 * careful.job.schedule.dt)),
      channels_(careful.settings.channels),
      is_state_(careful.settings.measure->kind == ValueKind::state),
      truth_(run(careful, 0, control)),
      is_steady_(truth_.count(), true) {
    for (const double shift : {-2.0 / 16384, 2.0 / 16384}) {
        const Results shifted = run(careful, shift, control);
        for (std::size_t i = 0; i < truth_.count(); ++i) is_steady_[i] = is_steady_[i] && is_right(shifted, i, 0.5);
    }
}

bool Pilot::approves(Plan plan, const Control& control) const {
    const Results values = run(std::move(plan), 0, control);
    int wrong = 0;
    for (std::size_t i = 0; i < values.count(); ++i) wrong += is_steady_[i] && !is_right(values, i, 1) ? 1 : 0;
    return 100L * wrong <= std::ranges::count(is_steady_, true);
}

// A single value may be off by 1 %. A state's variables pass through 0, so they keep to their own tolerance.
bool Pilot::is_right(const Results& results, std::size_t index, double share) const {
    for (int i = 0; i < std::ssize(channels_); ++i) {
        const double value = results.value(index, i), truth = truth_.value(index, i);
        const double allowed =
            is_state_ ? channels_[i].tolerance.absolute : 0.01 * std::min(std::fabs(truth), std::fabs(value));
        if (value != truth && !(channels_[i].distance(value, truth) <= share * allowed)) return false;
    }
    return true;
}

// On the CPU, whatever renders the map: the bits are the same, and so few pendulums cannot fill a GPU.
Results Pilot::run(Plan plan, double shift, const Control& control) const {
    plan = plan.at_size({pilot_side, pilot_side});
    if (t_max_ < plan.job.schedule.t_max) {
        reschedule(plan.job, std::max(t_max_, plan.prefix_seconds() + plan.job.schedule.dt), plan.job.schedule.dt);
        plan.job.settings.transient = 0;
    }
    Starts starts = plan.window.starts(plan.setup, whole(plan));
    for (double& position : starts.column(slot::across, Along::x)) position += shift;
    const Source source = starts.source(plan.prefix());
    Results values;
    open_cpu_engine(worker_threads())->run(plan.job, source, values, {control.stop});
    return values;
}

}  // namespace pendula
