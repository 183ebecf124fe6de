#include "kernels/interface/speed.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"

namespace pendula {

double operations_a_step(const Job& job) {
    constexpr double operations_a_number = 25;  // the double pendulum's flip kernel has 149 for its state of 6
    double numbers = 0;
    visit_kernel(job, [&]<class Kernel>(Kernel) {
        numbers = static_cast<double>(sizeof(typename Kernel::template On<float>::State)) / sizeof(float);
    });
    return operations_a_number * numbers;
}

double Speed::seconds_for(const Job& job, double samples) const {
    return overhead + std::max(samples, lanes) * job.schedule.steps * operations_a_step(job) / rate;
}

}  // namespace pendula
