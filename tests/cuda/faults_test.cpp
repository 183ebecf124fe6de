// What the engine does when its GPU is absent, wrong, short of memory or slow.
#include "tests/cuda/pretend.hpp"

namespace pendula::testing {
namespace {

// Thrust remembers how many GPUs there are, and any failure of its first call on each.
class MeetEveryCard : public ::testing::Environment {
    void SetUp() override {
        computer().cards.resize(4);
        for (const Gpu& gpu : find_gpus()) open_cuda_engine(gpu);
        computer() = {};
        ptxrun::current_index() = 0;
    }
};
const auto* const meet_every_card = ::testing::AddGlobalTestEnvironment(new MeetEveryCard);

class Faults : public Pretend {
  protected:
    void expect_unusable(const char* reason, bool is_a_fault = true) {
        warnings.clear();
        EXPECT_THAT([] { open_engine({.backend = "cuda"}); }, ThrowsMessage<Error>(HasSubstr(reason)));
        const OpenEngine fallback = open_warm();
        EXPECT_TRUE(is_right("size=16 t-max=2", fallback));
        EXPECT_THAT(fallback.description(), AllOf(::testing::StartsWith("cpu"), HasSubstr(reason)));
        EXPECT_EQ(warnings.size(), is_a_fault ? 1 : 0);
    }
};

TEST_F(Faults, EachCauseIsNamed) {
    computer().driver_version = 0;
    expect_unusable("no NVIDIA driver", false);
    computer().driver_version = 11040;
    expect_unusable("too old: it supports CUDA 11.4, and this build needs 1");
    install({});
    expect_unusable("sees no GPU", false);
    install({{.architecture = 90, .launch_error = cudaErrorNoKernelImageForDevice}});
    expect_unusable("no code for its architecture; build again with CUDAARCHS=90");
    install({{.architecture = 89, .launch_error = cudaErrorUnsupportedPtxVersion}});
    expect_unusable("update it, or build again with CUDAARCHS=89");
    install({{.allocatable = 0}});
    expect_unusable("out of memory");
}

TEST_F(Faults, TheSelfTestCatchesEveryReciprocalThatWouldChangeAMap) {
    using enum ptxrun::Estimate;
    for (const ptxrun::Estimate estimate : {one_below, down, one_above}) {
        install({{.reciprocal = estimate}});
        expect_unusable("failed the self-test");
    }
    install({{.reciprocal = up}});
    EXPECT_TRUE(is_right("size=16 t-max=2", open({.backend = "cuda"})));
}

TEST_F(Faults, EveryCallIsChecked) {
    const Plan plan = plan_of("size=4 t-max=0.2 omega1=20");
    const Field expected = render_field(plan, *open_cpu_engine());
    int faults = 0;
    for (bool was_injected = true; was_injected; ++faults) {
        install({Card{}});
        computer().calls_until_fault = faults;
        bool threw = false;
        try {
            EXPECT_TRUE(same_bits(expected, render_field(plan, *open_cuda_engine()))) << "call " << faults;
        } catch (const CudaError&) {
            threw = true;
        }
        was_injected = computer().calls_until_fault == ptxrun::never;
        if (!computer().failed_call.contains("cudaGetDevice(")) {  // which only Thrust calls
            EXPECT_EQ(threw, was_injected) << computer().failed_call;
        }
        EXPECT_EQ(card().seen.bytes_held, 0);
    }
    EXPECT_GT(faults, 100);
}

TEST_F(Faults, ARefusedLaunchIsReported) {
    const std::unique_ptr<Engine> engine = open_cuda_engine();
    card().launch_error = cudaErrorLaunchOutOfResources;
    EXPECT_THAT([&] { field_of("size=4", *engine); }, ThrowsMessage<CudaError>(HasSubstr("while seeding")));
}

TEST_F(Faults, MemoryStaysUnderTheLimit) {
    constexpr std::size_t limit = 100000;
    constexpr std::size_t sweeps = 200 * 3 * sizeof(double);
    constexpr std::size_t self_test = 32 * 6 * sizeof(double);
    constexpr std::size_t scratch = 3000;  // Thrust's
    field_of("size=100 t-max=0.01 shortcuts=none", *open_cuda_engine(find_gpus().front(), {.memory_limit = limit}));
    EXPECT_GT(card().seen.most_bytes_held, limit / 2);
    EXPECT_LT(card().seen.most_bytes_held, limit + sweeps + self_test + scratch);
}

TEST_F(Faults, BatchesShrinkWhenMemoryRunsOut) {
    const OpenEngine opened = open({.backend = "cuda"});
    for (const std::size_t bytes : {30000, 77777, 300000}) {  // the whole map needs 400000
        card().allocatable = bytes;
        EXPECT_TRUE(is_right("size=64 t-max=1 center=100,50", opened)) << bytes;
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Faults, EachEngineHasAStreamOfItsOwn) {
    const OpenEngine viewer = open({.backend = "cuda", .is_interactive = true}), poster = open({.backend = "cuda"});
    const auto record_of = [](const OpenEngine& opened) {
        card().seen.streams.clear();
        card().seen.priorities.clear();
        field_of("size=8 t-max=1", *opened.engine);
        return card().seen;
    };
    const Card::Record first = record_of(viewer), second = record_of(poster);
    EXPECT_THAT(first.streams, ElementsAre(::testing::NotNull()));
    EXPECT_THAT(second.streams, ElementsAre(AllOf(::testing::NotNull(), ::testing::Ne(*first.streams.begin()))));
    EXPECT_THAT(first.priorities, ElementsAre(::testing::Lt(*second.priorities.begin())));
}

// The clock is slowed until 50 ms is a small map's work, and time is counted in instructions, so this is exact.
TEST_F(Faults, NoKernelTakesOver50Milliseconds) {
    for (const int f64_ratio : {2, 64}) {
        for (const char* settings : {"size=96 t-max=5 precision=f32", "size=48 t-max=1.5 precision=f64",
                                     "size=64 t-max=1.5 measure=lyapunov precision=f32 center=9,9",
                                     "size=24 t-max=0.5 measure=lyapunov model=spherical phi1=20 precision=f64",
                                     "size=32 t-max=2 measure=divergence perturb=3 precision=f64",
                                     "size=48 t-max=4 center=113.907073430841,40 span=1e-9"}) {
            install({{.architecture = 89,
                      .processors = 1,
                      .clock = 3e5 * f64_ratio,
                      .f64_ratio = f64_ratio,
                      .is_timed = true}});
            const Plan plan = plan_of(settings);
            const auto engine = open_cuda_engine();
            card().seen.longest_launch = 0;  // the self-test's says nothing of this map
            render_field(plan, *engine);
            EXPECT_LE(card().seen.longest_launch, 0.05) << settings << ", 1:" << f64_ratio;
            EXPECT_GT(card().seen.longest_launch, 0.005) << settings << ", 1:" << f64_ratio;
        }
    }
}

}  // namespace
}  // namespace pendula::testing
