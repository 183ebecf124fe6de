#include "host/tune/pilot/course.hpp"

#include "host/render/engines/cpu.hpp"
#include "kernels/interface/starts.hpp"

namespace pendula {

Job Course::job_for(const Attempt& attempt, double t_max) const {
    Job result = job;
    result.precision = attempt.precision;
    result.stretch = attempt.stretch > 1 ? Stretch{attempt.stretch, job.stretch.full_energy} : Stretch{};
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
