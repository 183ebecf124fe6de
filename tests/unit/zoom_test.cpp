// Deep zoom, against the same pixels found another way. The reference cases hold the deepest windows.
#include <numbers>

#include "host/tune/check.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

const std::string borderline = "center=113.907073430841,40 ";

// Spans at which plain f64 with a tiny step is still right, for every kind of window.
TEST(Zoom, AgreesWithPlainIntegration) {
    for (const std::string& window : {
             borderline + "span=1e-4 t-max=5",
             borderline + "span=0.5 t-max=5",
             std::string("center=100,180 span=1e-4 t-max=3"),  // some starts tip over at once
             std::string("center=100,180 span=1e-4 t-max=3 omega2=2"),
             std::string("center=150,30 span=1e-4 t-max=3"),  // all flip together
             std::string("center=103.5412,56.711 span=1e-2 t-max=18"),
             std::string("center=103.5412,56.711 span=1e-2 t-max=14 measure=lyapunov transient=2.3456"),
             std::string("center=103.5412,56.711 span=1e-2 t-max=14 measure=lyapunov transient=13"),
             std::string("center=103.5412,56.711 span=1e-2 t-max=18 measure=divergence perturb=1e-3"),
             std::string("center=1.3,0.9 span=1e-3 axes=m2,l2 theta1=130 t-max=6 measure=lyapunov damping=0.05"),
             std::string("center=120,30 span=1e-2 t-max=3 measure=divergence model=spherical phi1=30 perturb=1"),
         }) {
        const Plan plan = plan_of(window + " size=4");
        EXPECT_GT(plan.prefix().steps, 0) << window;
        EXPECT_THAT(plan.warnings, ::testing::IsEmpty());
        const Field truth = field_of(window + " size=4 dt=0.0004 precision=f64");
        const Field field = render_field(plan, *open_cpu_engine());
        for (std::size_t i = 0; i < field.count(); ++i) {
            if (field.value(i) != truth.value(i)) {
                EXPECT_NEAR(field.value(i), truth.value(i), 5e-3 * std::fabs(truth.value(i)))
                    << window << ", cell " << i;
            }
        }
    }
}

TEST(Zoom, ABorderlineFlipSplitsTheWindowAlongAStraightEdgeAtAnyDepth) {
    // Bisect for the edge with the prefix itself, then check that each level finds it where the last one did.
    Precise edge(std::string("113.907073430841"));
    for (int decade = 9; decade <= 18; decade += 3) {
        const Plan plan = plan_of(fmt::format("center={},40 span=1e-{} size=1000x1 t-max=2", edge.text(), decade));
        const std::vector<double> row = values_of(render_field(plan, *open_cpu_engine()));
        const auto first_flip = std::ranges::find_if(row, [](double time) { return std::isfinite(time); });
        ASSERT_TRUE(first_flip != row.begin() && first_flip != row.end()) << decade;
        EXPECT_TRUE(std::all_of(first_flip, row.end(), [](double time) { return std::fabs(time - 1.747) < 1e-3; }));
        edge = plan.window.x.value_at(static_cast<double>(first_flip - row.begin()));
    }
}

TEST(Zoom, NearAnEquilibriumThePictureIsTheSameAtEveryScale) {
    const Field wide = field_of("center=180,180 span=1e-6 size=6 t-max=1");
    const Field narrow = field_of("center=180,180 span=1e-17 size=6 t-max=1");
    ASSERT_TRUE(std::ranges::any_of(values_of(wide), [](double time) { return std::isfinite(time); }));
    EXPECT_THAT(values_of(narrow), ::testing::Pointwise(::testing::DoubleNear(1e-4), values_of(wide)));
}

TEST(Zoom, AReplayedPixelFlipsAtItsTime) {
    for (const std::string& window :
         {borderline + "span=1e-9 t-max=5", std::string("center=103.5390464,56.7074352 span=1e-5 t-max=60")}) {
        const Plan plan = plan_of(window + " size=3");
        const Field field = render_field(plan, *open_cpu_engine());
        for (const int col : {1, 2}) {
            const TracePlan replay = plan_replay(plan, {col, 1});
            EXPECT_EQ(replay.outcome(), field.at(col, 1));
            const auto trajectory = replay.trajectory();
            EXPECT_NEAR(widest_angle(trajectory->at(field.at(col, 1).values[0])), std::numbers::pi, 1e-3);
            EXPECT_LT(separation(trajectory->at(plan.prefix_seconds() - 1e-9), trajectory->at(plan.prefix_seconds())),
                      1e-4);
        }
    }
}

TEST(Zoom, EndsInF32WithAShallowMapsStep) {
    const Job job = plan_of("center=103.5390464,56.7074352 span=1e-5 size=8").job;
    EXPECT_EQ(job.precision, Precision::f32);
    EXPECT_GE(job.schedule.dt, 0.005);
}

// It lies on a fold, where the window is still narrow when the rounding of doubles has caught up with it, at 11 s.
TEST(Zoom, AWindowThatIsSlowToSpreadKeepsItsPrefix) {
    const Planner planner(
        recipe_of("model=compound m2=0.367 l2=0.581 g=10.1 t-max=56 span=9.71e-7 "
                  "center=134.26055576625,-39.15541215041666666"));
    EXPECT_GT(planner.first_guess().prefix_seconds(), 30);
}

TEST(Zoom, AGivenStepOrF32IsObeyedFromTheStart) {
    for (const char* setting : {"dt=0.005", "precision=f32"}) {
        const Plan plan = plan_of(borderline + "span=1e-9 " + setting);
        EXPECT_EQ(plan.prefix().steps, 0);
        EXPECT_THAT(plan.warnings, ::testing::Not(::testing::IsEmpty()));
    }
}

TEST(Zoom, EndsAtItsLimit) {
    EXPECT_EQ(refusal([] { plan_of(borderline + "span=1e-18 t-max=0.1"); }), "(accepted)");
    EXPECT_THAT(refusal([] { plan_of(borderline + "span=9e-19"); }), HasSubstr("ends at 1e-18°"));
}

// Near the separatrix a swing lingers at the top. Its time to get there is an elliptic integral.
TEST(Zoom, AtTheSeparatrixTheValuesAreRightOrRefused) {
    const Precise least_rate(std::string("6.2641839053463301078546524135"));  // √(4 g)
    for (int decade = 6; decade <= 16; ++decade) {
        const std::string settings =
            fmt::format("model=single center=0,{} span=1e-{} size=4", least_rate.text(), decade);
        Plan plan;
        if (const std::string refused = refusal([&] { plan = plan_of(settings); }); refused != "(accepted)") {
            EXPECT_GT(decade, 9);
            EXPECT_THAT(refused, HasSubstr("lingers at the top"));
            continue;
        }
        const Field field = render_field(plan, *open_cpu_engine());
        for (int row = 0; row < 4; ++row) {
            const double excess = (plan.window.y.pixel_center(row) / least_rate - 1).to_double();
            const double time = excess > 0 ? std::log(4 / std::sqrt(2 * excess)) / std::sqrt(9.81) : infinity;
            EXPECT_TRUE(excess > 0 ? std::fabs(field.at(1, row).values[0] / time - 1) < 0.01
                                   : std::isinf(field.at(1, row).values[0]))
                << decade;
        }
    }
}

TEST(Zoom, ACheckDoesNotTrustTheMapsPrefix) {
    Plan plan = plan_of(borderline + "span=1e-9 t-max=5 size=6");
    EXPECT_EQ(check_map(plan, *open_cpu_engine()).agreeing, 1);

    SharedPrefix wrong = *plan.shared_prefix;
    ASSERT_EQ(wrong.events, 1);
    wrong.surfaces[wrong.numbers][0][0] -= 1;  // of the overshoot, so that no pixel flips there
    plan.shared_prefix = std::make_shared<const SharedPrefix>(wrong);
    EXPECT_LT(check_map(plan, *open_cpu_engine()).agreeing, 0.7);
}

}  // namespace
}  // namespace pendula::testing
