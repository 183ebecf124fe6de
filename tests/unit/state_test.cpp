// The measure with several channels.
#include <numbers>

#include "host/recipe/toml.hpp"
#include "host/tune/check.hpp"
#include "host/tune/survey.hpp"
#include "kernels/numbers/arc_tangent.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(ArcTangent, IsWithinThreeUlps) {
    Dice dice(1);
    for (int trial = 0; trial < 200000; ++trial) {
        const double y = dice.between(-1, 1) * (trial % 4 == 0 ? std::pow(10, dice.between(-20, 20)) : 1);
        const double x = dice.between(-1, 1);
        if (y == 0) continue;
        const long double truth = std::atan2(static_cast<long double>(y), static_cast<long double>(x));
        const double ulp = std::ldexp(1, std::ilogb(static_cast<double>(truth)) - 52);
        ASSERT_LE(std::fabs(arc_tangent(y, x) - truth), 3 * ulp) << y << ", " << x;
    }
    EXPECT_EQ(arc_tangent(0, 0), 0);
    EXPECT_EQ(arc_tangent(-0.0, -1), std::numbers::pi);
}

TEST(State, IsWhereTheTraceEnds) {
    for (const char* pendulum : {"model=point", "model=compound damping=0.2 omega2=3", "model=single", "model=spring",
                                 "model=spherical phi1=20 phidot2=1"}) {
        const Plan plan =
            plan_of(fmt::format("measure=state size=3x2 center=20,5 t-max=1.2345 precision=f64 dt=0.001 {}", pendulum));
        const Field field = render_field(plan, *open_cpu_engine());
        ASSERT_EQ(field.format().channels, plan.settings.model->variable_count());
        for (int col = 0; col < 3; ++col) {
            const Pose end = plan_trace(recipe_of_pixel(plan, {col, 1})).trajectory()->at(1.2345);
            const Outcome outcome = field.at(col, 1);
            for (int i = 0; i < field.format().channels; ++i) {
                const Channel& channel = plan.settings.channels[i];
                if (channel.is_cyclic()) {
                    EXPECT_LE(std::fabs(outcome.values.at(i)), std::numbers::pi);
                }
                // Past a pole a trace goes on to (θ + π, π − φ), which is the same direction.
                const ModelEntry& model = *plan.settings.model;
                if (std::cos(model.arm_of(end.variables, i % model.arms).phi) < 0) continue;
                EXPECT_LT(channel.distance(outcome.values.at(i), end.variables.at(i)), 2e-3)
                    << pendulum << ", " << channel.column;
            }
        }
    }
}

TEST(State, TheMirrorGivesTheSameBits) {
    for (const char* precision : {"f32", "f64"}) {
        for (const char* window : {"size=9x7", "size=5 span=900", "size=6x5 axes=theta1,m2",
                                   "size=7 model=spherical phi1=20", "size=5 model=single"}) {
            const std::string settings = fmt::format("measure=state t-max=2 precision={} {}", precision, window);
            ASSERT_TRUE(plan_of(settings).mirror.holds()) << settings;
            EXPECT_TRUE(same_bits(field_of(settings), field_of(settings + " shortcuts=none"))) << settings;
        }
    }
}

TEST(State, AnUprightArmIsAtPlusPi) {
    for (const char* precision : {"f32", "f64"}) {
        const Field field = field_of(fmt::format("measure=state size=1 center=-180,0 t-max=1 precision={}", precision));
        EXPECT_LE(field.value(0, theta1), std::numbers::pi);
        EXPECT_GT(field.value(0, theta1), 3.141592);
    }
}

TEST(State, EachChannelHasItsOwnColours) {
    Plan angle = plan_of("measure=state size=32 t-max=3");
    angle.set_range(survey_range(angle, *open_cpu_engine()));
    EXPECT_EQ(angle.picture.range, (ValueRange{-180, 180}));

    Plan rate = make_plan(from_toml(to_toml(angle.recipe)).overridden_by({{"channel", "omega2"}}));
    EXPECT_EQ(rate.picture.range, std::nullopt);
    EXPECT_EQ(rate.picture.palette->name, "tide");
    rate.set_range(survey_range(rate, *open_cpu_engine()));
    EXPECT_EQ(rate.picture.range->low, -rate.picture.range->high);
    EXPECT_EQ(draft_plan(from_toml(to_toml(rate.recipe))).picture.range, rate.picture.range);
    EXPECT_THAT(refusal([] { plan_of("measure=state channel=phi1"); }), HasSubstr("not a start value"));
    EXPECT_THAT(refusal([] { plan_of("channel=omega1"); }), HasSubstr("belongs to state"));
}

TEST(State, TheCheckSeesACoarseStep) {
    EXPECT_GT(check_map(plan_of("measure=state size=16 t-max=2"), *open_cpu_engine()).agreeing, 0.98);
    EXPECT_LT(check_map(plan_of("measure=state size=16 t-max=2 dt=0.1"), *open_cpu_engine()).agreeing, 0.9);
}

}  // namespace
}  // namespace pendula::testing
