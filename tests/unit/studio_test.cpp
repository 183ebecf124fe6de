// The geometry of movies, and the labels of axes.
#include "host/draw/ticks.hpp"
#include "host/studio/journey.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Journey, ZoomsAtASteadyRateWithItsTargetInView) {
    const Recipe target =
        recipe_of("size=64x36 center=103.53904915258972561087,56.70743845944226968454 span=1e-18 t-max=200");
    const Journey journey(recipe_of("size=64x36 span=1e3"), target);
    const Window end = make_window(target);
    for (int step = 0; step <= 21; ++step) {
        const Window view = make_window(journey.at(step / 21.0));
        EXPECT_NEAR(std::log10(view.x.span.to_double()), 3 - step, 1e-9);
        EXPECT_TRUE((Box{0, 0, 64, 36}.holds(placement(end, view).at(0.5, 0.5)))) << step;
    }
    EXPECT_EQ(journey.at(0.5).number("t-max"), 150);
}

TEST(Journey, TakesTheShortWayRoundAndPullsBackToCrossFar) {
    EXPECT_EQ(Journey(recipe_of("center=175,0 span=20"), recipe_of("center=-175,0 span=20")).at(0.5).text("center"),
              "180,0");
    EXPECT_GT(Journey(recipe_of("center=100,50 span=1"), recipe_of("center=20,50 span=1")).at(0.5).number("span"), 80);
}

TEST(Journey, AKeyFrameCoversItsStage) {
    for (const char* last : {"center=100,50 span=0.1", "center=300,0 span=30", "center=20,20 span=300"}) {
        const Journey journey(recipe_of("size=64x36 span=30"), recipe_of(fmt::format("size=64x36 {}", last)));
        const int stages = journey.stages();
        for (int quarter = 0; quarter < 4 * stages; ++quarter) {
            const int stage = quarter / 4;
            const Window key = make_window(journey.covering(1.0 * stage / stages, (stage + 1.0) / stages));
            const Box view = placement(make_window(journey.at(quarter / (4.0 * stages))), key);
            EXPECT_TRUE(view.x > -1e-6 && view.y > -1e-6 && view.right() < key.x.pixels + 1e-6 &&
                        view.bottom() < key.y.pixels + 1e-6)
                << last;
            EXPECT_GE(view.width, 64 - 1e-6);
            EXPECT_LE(key.size().pixels(), 8 * 64 * 36) << last;
        }
    }
}

TEST(Journey, SweepsWhatDiffersAndRefusesWhatCannotChangeGradually) {
    EXPECT_EQ(Journey(recipe_of("m2=1"), recipe_of("m2=3")).at(0.25).number("m2"), 1.5);
    EXPECT_THAT(refusal([] { Journey(recipe_of(""), recipe_of("model=compound")); }), HasSubstr("cannot change model"));
}

std::vector<std::string> labels_of(const Ruler& ruler) {
    std::vector<std::string> labels(ruler.ticks.size());
    std::ranges::transform(ruler.ticks, labels.begin(), &Tick::label);
    return labels;
}

TEST(Ticks, AreRoundNumbers) {
    using ::testing::ElementsAre;
    EXPECT_THAT(labels_of(ruler_of(plan_of("").window.x, 5)), ElementsAre("−180", "−90", "0", "90", "180"));
    EXPECT_THAT(labels_of(Scale{"", 1e-7, 2e-5, true}.ruler(3)), ElementsAre("1e−7", "1e−6", "1e−5"));
    const Ruler deep = ruler_of(make_window(recipe_of("center=-103.5000000000000000012,0 span=1e-18")).x, 4);
    EXPECT_EQ(deep.title, "θ₁ + 103.500000000000000001 (°)");
    EXPECT_THAT(labels_of(deep), ElementsAre("−5e−19", "0"));
}

}  // namespace
}  // namespace pendula::testing
