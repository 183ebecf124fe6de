#include "kernels/cpu/typed.hpp"

#include "kernels/cpu/generated_pack.hpp"
#include "kernels/cpu/worker.hpp"

namespace pendula {

std::uint64_t work_on_typed(InstructionSet set, const Job& job, const Source& source, Feed& feed,
                            ResultArrays results) {
    std::uint64_t steps = 0;
    visit_generated(job.typed->kernel_for(job)->shape.kind, job.precision,
                    [&]<class Measure>(std::type_identity<Measure>) {
                        steps = Worker<GeneratedPack<Measure>>(job, source, feed, results, set).run();
                    });
    return steps;
}

}  // namespace pendula
