// What a job's kernel tells of itself, for code that does not instantiate it.
#include "kernels/interface/job.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"
#include "kernels/interface/speed.hpp"
#include "kernels/measures/stretch.hpp"
#include "kernels/typed/kernel.hpp"

namespace pendula {

Job job_of_start(const Job& job, const Setup& setup) {
    Job own = job;
    own.stretch = {};
    Kernels::visit(job.model, [&]<class Entry>(Entry) {
        own.schedule = schedule_of_start<typename Entry::template On<double>>(setup, job);
    });
    return own;
}

int numbers_in_state(const Job& job) {
    if (job.typed != nullptr) return job.typed->kernel_for(job)->shape.numbers();
    int numbers = 0;
    visit_kernel(job, [&]<class Kernel>(Kernel) { numbers = Kernel::numbers_in_state; });
    return numbers;
}

int channel_count(const Job& job) {
    if (job.typed != nullptr) return job.measure == measure_index<FinalState>() ? job.typed->variable_count() : 1;
    int count = 0;
    visit_kernel(job, [&]<class Kernel>(Kernel) { count = Kernel::template On<float>::Result::channels; });
    return count;
}

double operations_a_step(const Job& job) {
    if (job.typed != nullptr) return static_cast<double>(job.typed->kernel_for(job)->step.nodes.size());
    constexpr double operations_a_number = 25;  // the double pendulum's flip kernel has 149 for its state of 6
    return operations_a_number * numbers_in_state(job);
}

double Speed::seconds_for(const Job& job, double samples) const {
    return overhead + std::max(samples, lanes) * job.schedule.steps * operations_a_step(job) / rate;
}

}  // namespace pendula
