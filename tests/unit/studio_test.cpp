// The geometry of movies, and the labels of axes.
#include "host/picture/ticks.hpp"
#include "host/studio/journey.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Journey, ZoomsAtASteadyRateWithItsTargetInView) {
    const Recipe target =
        recipe_of("size=64x36 center=103.53904915258972561087,56.70743845944226968454 span=1e-18 t-max=200");
    const Journey journey(recipe_of("size=64x36 span=1e3"), target);
    const Window end(axes_of(target));
    for (int step = 0; step <= 21; ++step) {
        const Window view(axes_of(journey.at(step / 21.0)));
        EXPECT_NEAR(std::log10(view.x.span.to_double()), 3 - step, 1e-9);
        EXPECT_TRUE((Box{0, 0, 64, 36}.holds(placement(end, view).at(0.5, 0.5)))) << step;
    }
    EXPECT_EQ(journey.at(0.5).number("t-max"), 150);
}

// Whether the view holds all of the window, where angles may be whole turns apart.
bool holds(const Window& view, Window window) {
    for (const auto& [axis, around] : {std::pair{&window.x, &view.x}, {&window.y, &view.y}}) {
        if (axis->is_angle()) axis->center = around->center + (axis->center - around->center).wrapped();
    }
    const Box box = placement(window, view);
    return box.x > -1e-6 && box.y > -1e-6 && box.right() < view.x.pixels + 1e-6 && box.bottom() < view.y.pixels + 1e-6;
}

TEST(Journey, AnyTwoEndsFitAnyFrameAndTheTargetOnceSeenStaysInView) {
    Dice dice(8);
    for (int trial = 0; trial < 60; ++trial) {
        const bool are_angles = trial % 2 == 0;
        const auto end = [&] {
            const double x = dice.between(-180, 180), y = dice.between(are_angles ? -180 : 1, 180);
            const double width = std::pow(10, dice.between(-3, 2)), height = std::pow(10, dice.between(-3, 0));
            const std::string spans = are_angles ? fmt::format("{}", width) : fmt::format("{},{}", width, height);
            const int columns = 20 + dice.below(50), rows = 20 + dice.below(50);
            return recipe_of(fmt::format("axes=theta1,{} center={},{} span={} size={}x{}", are_angles ? "theta2" : "m2",
                                         x, y, spans, columns, rows));
        };
        const Recipe last = end();
        const bool starts_on_all = trial % 4 < 2;
        const Recipe first = starts_on_all ? whole_map_around(last) : end();
        const Size frame{20 + dice.below(50), 20 + dice.below(50)};
        const Journey journey(framed(first, frame), framed(last, frame));
        const Window target(axes_of(last));
        EXPECT_TRUE(holds(Window(axes_of(journey.at(0))), Window(axes_of(first)))) << trial;
        EXPECT_TRUE(holds(Window(axes_of(journey.at(1))), target)) << trial;

        Window point = target;
        point.x.span = point.y.span = 0;
        bool was_seen = starts_on_all;
        for (int step = 0; step <= 20; ++step) {
            const bool is_seen = holds(Window(axes_of(journey.at(step / 20.0))), starts_on_all ? target : point);
            EXPECT_TRUE(is_seen || !was_seen) << trial << ", step " << step;
            was_seen = is_seen;
        }
    }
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
            const Window key = Window(axes_of(journey.covering(1.0 * stage / stages, (stage + 1.0) / stages)));
            const Box view = placement(Window(axes_of(journey.at(quarter / (4.0 * stages)))), key);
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

TEST(Numbers, ReadAsPeopleWriteThem) {
    EXPECT_EQ(outcome_text(models()[0], plan_of("").job, {Status::ok, {112.3}}, 2), "flips at 110 s");
    EXPECT_EQ(number_text(-1234.5, 3), "−1230");
    EXPECT_EQ(angle_text(-1694), "106° − 5 turns");
    EXPECT_EQ(angle_text(190.04), "−170° + 1 turn");
    EXPECT_EQ(angle_text(180), "180°");
}

TEST(Ticks, AreRoundNumbers) {
    using ::testing::ElementsAre;
    EXPECT_THAT(labels_of(ruler_of(plan_of("").window.x, 5)), ElementsAre("−180", "−90", "0", "90", "180"));
    EXPECT_THAT(labels_of(Scale{"", 1e-7, 2e-5, true}.ruler(3)), ElementsAre("1e−7", "1e−6", "1e−5"));
    const Ruler deep = ruler_of(Window(axes_of(recipe_of("center=-103.5000000000000000012,0 span=1e-18"))).x, 4);
    EXPECT_EQ(deep.title, "θ₁ + 103.500000000000000001 (°)");
    EXPECT_THAT(labels_of(deep), ElementsAre("−5e−19", "0"));
}

}  // namespace
}  // namespace pendula::testing
