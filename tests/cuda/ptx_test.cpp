// Generated PTX, against NVIDIA's own assembler.
#include <gtest/gtest.h>

#include "kernels/typed/ptx_kernels.hpp"
#include "tests/support/formulas.hpp"
#include "tests/support/scratch.hpp"

namespace pendula::testing {
namespace {

TEST(GeneratedPtx, PassesPtxasAndKeepsItsStateInRegisters) {
    const std::string functions =
        "variables = ['x', 'y']\n[equations]\nx = 'atan2(x, y)*abs(y)^x + tanh(t)'\ny = 'sqrt(x) - sin(y)'";
    for (const char* precision : {"f32", "f64"}) {
        const std::string numerics = fmt::format("dt=0.01 precision={}", precision);
        for (const Recipe& recipe :
             {recipe_of("model=triple " + numerics), recipe_of("model=driven transient=1 " + numerics),
              typed_recipe(functions, "measure=state " + numerics)}) {
            const Job job = draft_plan(recipe).job;
            const std::string report = output_on(PENDULA_PTXAS " -arch=sm_90 -v --warning-as-error -o /dev/null 2>&1",
                                                 ptx_kernels(*job.typed->kernel_for(job)));
            EXPECT_THAT(report, ::testing::ContainsRegex("for advance\n[^\n]* 0 bytes spill stores"));
        }
    }
}

}  // namespace
}  // namespace pendula::testing
