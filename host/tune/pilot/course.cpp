#include "host/tune/pilot/course.hpp"

#include "host/base/number.hpp"
#include "host/render/engines/cpu.hpp"
#include "kernels/interface/starts.hpp"

namespace pendula {

// Only events are decided early in strong starts, and late in weak ones. Of averages and states it is the weak starts'
// that are steady, and so set the step. All pixels share a prefix's steps.
double Course::most_stretch() const {
    const bool stretches = may_lengthen && !settings.dt && prefixes == nullptr && settings.model->stretches_steps &&
                           settings.measure->kind == ValueKind::event_time && requirements.scales.potential_range > 0;
    return stretches ? 2 : 1;
}

Job Course::job_for(const Attempt& attempt, double t_max) const {
    Job result = job;
    result.precision = attempt.precision;
    if (attempt.stretch > 1)
        result.stretch = {attempt.stretch,
                          rounded(requirements.scales.energy / requirements.scales.potential_range, 3)};
    set_step(result, requirements, attempt.dt);
    reschedule(result, t_max, attempt.dt);
    if (result.settings.transient >= t_max) result.settings.transient = 0;
    return result;
}

Results Course::run(std::span<const Setup> starts, const Attempt& attempt, double t_max, const Control& control) const {
    const Job trial = job_for(attempt, t_max);
    if (prefixes == nullptr) return run_on_cpu(trial, starts, control);
    return run_on_cpu(trial, starts, control, prefixes->prefix(attempt.prefix_level, trial.schedule, control).view());
}

double Course::prefix_seconds(const Attempt& attempt, const Control& control) const {
    if (prefixes == nullptr) return 0;
    const Schedule schedule = job_for(attempt, settings.t_max).schedule;
    return prefixes->prefix(attempt.prefix_level, schedule, control).steps * schedule.dt;
}

Results run_on_cpu(const Job& job, std::span<const Setup> starts, const Control& control, const Prefix& prefix) {
    Results results;
    open_cpu_engine(worker_threads())->run(job, Starts(starts).source(prefix), results, {control.stop});
    return results;
}

}  // namespace pendula
