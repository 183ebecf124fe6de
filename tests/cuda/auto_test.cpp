// How "auto" chooses between the CPU and a GPU, and goes on when the GPU is lost.
#include <chrono>
#include <thread>

#include "host/render/engines/gpu_pool.hpp"
#include "tests/cuda/pretend.hpp"

namespace pendula::testing {
namespace {

using namespace std::chrono_literals;
using Auto = Pretend;

constexpr const char* fills_a_card = "size=48 t-max=0.5 center=100,50 span=90";

TEST_F(Auto, ASmallMapNeverTouchesCuda) {
    computer().calls_until_fault = 1000;
    {
        const OpenEngine opened = open();
        EXPECT_TRUE(is_right("size=16 t-max=1", opened));
        EXPECT_THAT(opened.description(), AllOf(::testing::StartsWith("cpu"), HasSubstr("too quick")));
    }
    EXPECT_EQ(computer().calls_until_fault, 1000);
}

// Eight AVX-512 cores take 5 G steps a second in f32, and 2.5 G in f64.
TEST_F(Auto, EstimatesSetRealCardsBesideEightCores) {
    const auto gpu_wins = [](const Card& tried, const char* precision, double samples) {
        install({tried});
        const Job job = plan_of(fmt::format("precision={}", precision)).job;
        const double lanes = 8 * (job.precision == Precision::f32 ? 16 : 8);
        return seconds_on(find_gpus(), job, samples) < Speed{6e9 * lanes, 3 * lanes}.seconds_for(job, samples);
    };
    EXPECT_TRUE(gpu_wins(rtx_4060, "f32", 1e6));
    EXPECT_FALSE(gpu_wins(rtx_4060, "f64", 1e6));
    EXPECT_TRUE(gpu_wins(h100, "f64", 1e6));
    EXPECT_FALSE(gpu_wins(h100, "f32", 400));  // too few to fill it, and each of its lanes is slower than a CPU's
}

TEST_F(Auto, EachJobGoesWhereItIsFaster) {
    install(
        {{.architecture = 89, .processors = 1, .clock = 1e8, .f64_ratio = 64}});  // 16 times and a quarter of the CPU
    const OpenEngine opened = open_warm();
    const auto backend_for = [&](const std::string& settings) {
        EXPECT_TRUE(is_right(settings, opened));
        return opened.engine->backend();
    };
    EXPECT_EQ(backend_for(fills_a_card + std::string(" precision=f32")), "cuda");
    EXPECT_EQ(backend_for(fills_a_card + std::string(" precision=f64")), "cpu");
    EXPECT_THAT(opened.description(), HasSubstr("faster at this job"));
    EXPECT_EQ(backend_for("size=2 t-max=2 precision=f32"), "cpu");
}

TEST_F(Auto, ALongRunStartsCudaAndIsHandedOver) {
    const OpenEngine opened = open({.simd = "scalar", .threads = 1});
    const Plan plan = plan_of("measure=lyapunov size=64 t-max=10 center=100,50 span=90 dt=0.005");
    std::vector<double> shares;
    std::vector<std::string> backends;
    const auto dawdle = [&](double done) {  // stands in for a longer map
        shares.push_back(done);
        backends.push_back(opened.engine->backend());
        if (shares.size() == 1) std::this_thread::sleep_for(1s);
        while (opened.engine->remark() == "CUDA is still starting") std::this_thread::sleep_for(1ms);
    };
    EXPECT_TRUE(same_bits(render_field(plan, *open_cpu_engine()), render_field(plan, *opened.engine, {{}, dawdle})));
    EXPECT_EQ(backends.front(), "cpu");
    EXPECT_THAT(backends, ::testing::Contains("cuda"));  // an interpreter on a busy machine may have to give it back
    EXPECT_TRUE(std::ranges::is_sorted(shares));
}

TEST_F(Auto, ManyShortRunsCountTogether) {
    const OpenEngine opened = open({.simd = "scalar", .threads = 1});
    for (int frame = 0; frame < 5000 && opened.engine->backend() == "cpu"; ++frame)
        field_of("size=16 t-max=1 center=100,50 span=90 dt=0.005", *opened.engine);
    EXPECT_EQ(opened.engine->backend(), "cuda");
}

TEST_F(Auto, AJobIsJudgedByItsWorkAndNotByTMax) {
    computer().calls_until_fault = 1000;
    const Plan plan = plan_of("size=200 span=20 center=1,1 t-max=10000");  // nothing can flip
    EXPECT_EQ(render(plan, *open().engine, whole(plan), 1, [](const Tile&) {}).steps, 0);
    EXPECT_EQ(computer().calls_until_fault, 1000);
}

TEST_F(Auto, AGpuThatWouldLoseIsNotStarted) {
    install({{.clock = 1e5}});
    const OpenEngine opened = open_warm();
    EXPECT_FALSE(card().seen.was_selected);
    EXPECT_THAT(opened.description(), HasSubstr("faster at this job"));
}

TEST_F(Auto, AGpuThatProvesSlowerGivesTheRunBack) {
    const OpenEngine opened = open_warm();
    const Control stall{{}, [&](double) {  // as if another program had the card
                            if (opened.engine->backend() == "cuda") std::this_thread::sleep_for(500ms);
                        }};
    const Plan plan = plan_of("measure=lyapunov size=24 t-max=4 center=100,50 span=90 dt=0.005");
    card().clock = 1e5;  // unknown to the engine, and so its rounds get short
    card().is_timed = true;
    EXPECT_TRUE(same_bits(render_field(plan, *open_cpu_engine()), render_field(plan, *opened.engine, stall)));
    EXPECT_GT(card().seen.seconds, 0.02);
    EXPECT_THAT(opened.description(), AllOf(::testing::StartsWith("cpu"), HasSubstr("faster at this job")));
}

TEST_F(Auto, BatchesGrowWithTheGpus) {
    install({h100, h100});
    EXPECT_EQ(open({.threads = 1}).engine->batch_size(), open_cpu_engine(1)->batch_size());
    EXPECT_EQ(open_warm().engine->batch_size(), 2 * gpu_batch_size);
}

TEST_F(Auto, ALostGpuLosesNothingWheneverItGoes) {
    const char* settings = "size=24 t-max=1.5 center=130,50 span=90 dt=0.005";
    int launches = 1;
    for (;; ++launches) {
        install({Card{}});
        warnings.clear();
        const OpenEngine opened = open_warm();
        card().launches_until_lost = launches;
        EXPECT_TRUE(is_right(settings, opened)) << "launch " << launches;
        if (card().launches_until_lost > 0) break;
        EXPECT_THAT(opened.description(), AllOf(::testing::StartsWith("cpu"), HasSubstr("launch failure")));
        EXPECT_TRUE(is_right(settings, opened));
        EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("GPU 0"), HasSubstr("going on with the CPU"))));
        EXPECT_EQ(card().seen.bytes_held, 0);
    }
    EXPECT_GT(launches, 8);
}

TEST_F(Auto, AGpuWithNoMemoryLeftGivesWay) {
    const OpenEngine opened = open_warm();
    card().allocatable = 0;
    EXPECT_TRUE(is_right(fills_a_card, opened));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("out of memory")));
}

TEST_F(Auto, BackendCudaNeverFallsBack) {
    const OpenEngine opened = open({.backend = "cuda"});
    card().launches_until_lost = 4;
    for (int attempt = 0; attempt < 2; ++attempt)
        EXPECT_THAT([&] { field_of(fills_a_card, *opened.engine); },
                    ThrowsMessage<CudaError>(HasSubstr("launch failure")));
}

}  // namespace
}  // namespace pendula::testing
