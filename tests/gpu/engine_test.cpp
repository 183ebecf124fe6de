// The CUDA engine on every GPU in sight.
#include "kernels/cuda/engine.hpp"

#include "tests/support/engine_contract.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {

std::vector<std::unique_ptr<Engine>> tested_engines() {
    std::vector<std::unique_ptr<Engine>> engines;
    for (const Gpu& gpu : find_gpus()) engines.push_back(open_cuda_engine(gpu));
    return engines;
}

namespace {

TEST(Engines, CudaSplitsWhatExceedsItsMemory) {
    const Plan plan = plan_of("size=40x30 t-max=2 center=100,50 span=90");
    const std::unique_ptr<Engine> engine = open_cuda_engine(find_gpus().front(), {.memory_limit = 20000});
    EXPECT_TRUE(same_bits(render_field(plan, *open_cpu_engine()), render_field(plan, *engine)));

    std::vector<Pixel> pixels(300);
    for (int i = 0; i < std::ssize(pixels); ++i) pixels[i] = {i % 40, i / 10};
    EXPECT_EQ(render_pixels(plan, *engine, pixels), render_pixels(plan, *open_cpu_engine(), pixels));
}

}  // namespace
}  // namespace pendula::testing
