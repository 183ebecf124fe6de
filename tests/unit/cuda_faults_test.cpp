// What the CUDA engine does when the runtime lets it down.
#include "host/engines.hpp"
#include "kernels/cuda/engine.hpp"
#include "tests/support/emulated_cuda.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

class CudaFaults : public ::testing::Test {
  protected:
    void SetUp() override { emulated_gpu = {}; }
    void TearDown() override { emulated_gpu = {}; }

    static void expect_unusable(const char* reason) {
        EXPECT_THAT([] { open_engine({.backend = "cuda"}); }, ::testing::ThrowsMessage<CudaError>(HasSubstr(reason)));
        const OpenEngine fallback = open_engine();
        EXPECT_EQ(fallback.engine->backend(), "cpu");
        EXPECT_THAT(fallback.description(), HasSubstr(reason));
    }
};

TEST_F(CudaFaults, AWorkingGpuIsPreferred) {
    EXPECT_EQ(open_engine().engine->backend(), "cuda");
}

TEST_F(CudaFaults, EachCauseIsNamed) {
    emulated_gpu = {.driver_version = 0};
    expect_unusable("no NVIDIA driver");
    emulated_gpu = {.driver_version = 11040};
    expect_unusable("too old: it supports CUDA 11.4, and this build needs 1");
    emulated_gpu = {.devices = 0};
    expect_unusable("sees no GPU");
    emulated_gpu = {.has_kernel_image = false};
    expect_unusable("CUDAARCHS=90");
}

TEST_F(CudaFaults, EveryCallIsChecked) {
    int faults = 0;
    for (bool was_injected = true; was_injected; ++faults) {
        emulated_gpu.calls_until_fault = faults;
        bool threw = false;
        try {
            field_of("size=4 t-max=1", *open_cuda_engine());
        } catch (const CudaError&) {
            threw = true;
        }
        was_injected = emulated_gpu.calls_until_fault < 0;
        EXPECT_EQ(threw, was_injected) << "call " << faults;
        EXPECT_EQ(emulated_gpu.bytes_held, 0);
    }
    EXPECT_GT(faults, 15);
}

TEST_F(CudaFaults, MemoryStaysUnderTheLimit) {
    constexpr std::size_t limit = 50000;
    constexpr std::size_t sweeps = 200 * sizeof(SweptValue);
    field_of("size=100 t-max=0.01 shortcuts=none", *open_cuda_engine(0, limit));
    EXPECT_GT(emulated_gpu.most_bytes_held, limit / 2);
    EXPECT_LT(emulated_gpu.most_bytes_held, limit + sweeps + 1000);
}

}  // namespace
}  // namespace pendula::testing
