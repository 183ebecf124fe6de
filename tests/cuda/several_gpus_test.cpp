// One process on several GPUs.
#include <chrono>
#include <thread>

#include "tests/cuda/pretend.hpp"

namespace pendula::testing {
namespace {

// So slow that the map below is a large one.
const Card small{.processors = 1, .clock = 5e6, .is_timed = true};
constexpr const char* large_map = "size=48 t-max=2.5 center=130,50 span=90 dt=0.005";

class SeveralGpus : public Pretend {
  protected:
    static std::vector<int> cards_started() {
        std::vector<int> indices;
        for (int i = 0; i < std::ssize(computer().cards); ++i) {
            if (card(i).seen.was_selected) indices.push_back(i);
        }
        return indices;
    }
};

TEST_F(SeveralGpus, ShareALargeMapByTheirSpeeds) {
    install({small, small, small});
    card(1).processors = 2;
    card(1).name = "double";
    const OpenEngine opened = open_warm({.backend = "cuda"});
    for (Card& each : computer().cards) each.seen.seconds = 0;

    const Plan plan = plan_of(large_map);
    const auto steps_on = [&](Engine& engine) {
        return render(plan, engine, whole(plan), 1, [](const Tile&) {}).steps;
    };
    EXPECT_EQ(steps_on(*opened.engine), steps_on(*open_cpu_engine()));
    EXPECT_NEAR(card(0).seen.seconds / card(1).seen.seconds, 1, 0.15);
    EXPECT_NEAR(card(2).seen.seconds / card(1).seen.seconds, 1, 0.15);
    EXPECT_TRUE(is_right(large_map, opened));
    EXPECT_EQ(opened.description(), "cuda (double, sm_80 and 2 × ptxrun, sm_80)");
}

TEST_F(SeveralGpus, ShareAListOfStarts) {
    install({small, small});
    const Plan plan = plan_of(large_map);
    std::vector<Pixel> pixels(2000);
    for (int i = 0; i < std::ssize(pixels); ++i) pixels[i] = {i % 48, i / 48};
    EXPECT_EQ(render_pixels(plan, *open_warm({.backend = "cuda"}).engine, pixels),
              render_pixels(plan, *open_cpu_engine(), pixels));
    EXPECT_THAT(cards_started(), ElementsAre(0, 1));
}

TEST_F(SeveralGpus, ASmallMapStartsOnlyTheFastest) {
    install({rtx_4060, h100, rtx_4060});
    EXPECT_TRUE(is_right("size=8 t-max=1 omega1=20", open({.backend = "cuda"})));
    EXPECT_THAT(cards_started(), ElementsAre(1));
}

TEST_F(SeveralGpus, ALongRunBringsInTheRest) {
    install({small, small, small});
    const OpenEngine opened = open({.backend = "cuda"});
    const Control dawdle{{}, [&](double) {  // stands in for a longer map
                             if (opened.engine->batch_size() == gpu_batch_size)
                                 std::this_thread::sleep_for(std::chrono::milliseconds(100));
                         }};
    EXPECT_TRUE(same_bits(field_of(large_map), render_field(plan_of(large_map), *opened.engine, dawdle)));
    for (const Card& each : computer().cards) EXPECT_GT(each.seen.seconds, 0.05);
    EXPECT_THAT(opened.description(), HasSubstr("3 × ptxrun"));
}

TEST_F(SeveralGpus, OneThatHasNotStartedTakesOverFromTheOnlyOneThatHas) {
    install({small, small});
    const OpenEngine opened = open({.backend = "cuda"});
    card(0).launches_until_lost = 3;
    EXPECT_TRUE(is_right(large_map, opened));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("GPU 0")));
}

TEST_F(SeveralGpus, DevicesChooses) {
    install({small, small, small, small});
    EXPECT_TRUE(is_right(large_map, open({.backend = "cuda", .devices = "3, 1"})));
    EXPECT_THAT(cards_started(), ElementsAre(1, 3));

    install({small, Card{}});
    open_warm({.devices = "1"});  // started on one thread, and freed on another
    EXPECT_THAT(cards_started(), ElementsAre(1));
    install({small, small, small, small});
    EXPECT_THAT(refusal([] { open_engine({.devices = "0,4"}); }), HasSubstr("GPU 4, but there is none past GPU 3"));
}

TEST_F(SeveralGpus, RanksDivideThem) {
    const auto cards_of = [&](int rank, int ranks) {
        install({Card{}, Card{}, Card{}});
        open_warm({.backend = "cuda", .local_rank = rank, .local_size = ranks});
        return cards_started();
    };
    EXPECT_THAT(cards_of(0, 2), ElementsAre(0, 2));
    EXPECT_THAT(cards_of(1, 2), ElementsAre(1));
    EXPECT_THAT(cards_of(4, 5), ElementsAre(1));
}

TEST_F(SeveralGpus, OneThatFailsItsSelfTestIsLeftOutUnlessItWasNamed) {
    for (const int bad : {0, 1}) {
        install({small, small});
        warnings.clear();
        card(bad).reciprocal = ptxrun::Estimate::one_above;
        EXPECT_TRUE(is_right(large_map, open_warm({.backend = "cuda"})));
        EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr(fmt::format("GPU {}", bad)), HasSubstr("self-test"))));
        EXPECT_THAT([&] { open({.backend = "cuda", .devices = "0,1"}); }, ThrowsMessage<Error>(HasSubstr("self-test")));
    }
}

TEST_F(SeveralGpus, TheOthersTakeOverFromALostOne) {
    install({small, small, small});
    const OpenEngine opened = open_warm({.backend = "cuda"});
    card(0).launches_until_lost = 7;
    card(2).launches_until_lost = 20;
    EXPECT_TRUE(is_right(large_map, opened));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("GPU 0"), HasSubstr("GPU 2")));
    EXPECT_THAT(opened.description(), ::testing::StartsWith("cuda (ptxrun, sm_80; GPU 0"));
}

TEST_F(SeveralGpus, TheCpuTakesOverFromAll) {
    install({{.processors = 1}, {.processors = 1}});
    const OpenEngine opened = open_warm();
    for (Card& each : computer().cards) each.launches_until_lost = 5;
    EXPECT_TRUE(is_right(large_map, opened));
    EXPECT_THAT(opened.description(), AllOf(::testing::StartsWith("cpu"), HasSubstr("GPU 0"), HasSubstr("GPU 1")));
}

TEST_F(SeveralGpus, StopWhenAsked) {
    install({small, small});
    const OpenEngine opened = open_warm({.backend = "cuda"});
    std::stop_source stop;
    const Control control{stop.get_token(), [&](double) { stop.request_stop(); }};
    EXPECT_THROW(render_field(plan_of("measure=lyapunov size=48 t-max=1e5 dt=0.001"), *opened.engine, control),
                 Cancelled);
    EXPECT_THAT(cards_started(), ElementsAre(0, 1));
    EXPECT_TRUE(is_right(large_map, opened));
}

}  // namespace
}  // namespace pendula::testing
