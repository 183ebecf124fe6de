#include "tests/support/engine_contract.hpp"

#include <stop_token>

#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

class SameBits : public ::testing::TestWithParam<std::tuple<std::string, const char*>> {};

TEST_P(SameBits, OnEveryEngine) {
    const auto [settings, precision] = GetParam();
    const Plan plan = plan_of(fmt::format("size=19x11 t-max=3.0123 precision={} {}", precision, settings));
    const Field scalar = render_field(plan, *open_cpu_engine(1, cpu_targets().back()));
    for (const auto& engine : tested_engines())
        EXPECT_TRUE(same_bits(scalar, render_field(plan, *engine))) << engine->description();
}

std::vector<std::string> kinds_of_map() {
    std::vector<std::string> kinds = every_kind_of_map();
    for (std::string& kind : kinds) kind += recipe_of(kind).model().is_planar ? "" : "phi1=20 phidot2=1";
    kinds.insert(kinds.end(),
                 {"model=compound flip=inner omega1=2 omega2=-3 damping=0.3",
                  "axes=theta1,m2:log span=360,1 theta2=100 flip=outer",
                  "dt=0.2 span=360,360",  // some pixels fail
                  "measure=lyapunov transient=0.777 tangent=all", "measure=lyapunov axes=omega1,damping theta1=100",
                  "measure=divergence perturb=5 threshold=170 damping=0.1"});
    return kinds;
}

INSTANTIATE_TEST_SUITE_P(Engines, SameBits,
                         ::testing::Combine(::testing::ValuesIn(kinds_of_map()), ::testing::Values("f32", "f64")));

TEST(Engines, ReplaceWhateverTheResultsHeld) {
    const Plan plan = plan_of("measure=state precision=f64 size=4 t-max=1");
    const std::vector samples(3, setup_at(plan, {0, 0}));
    for (const auto& engine : tested_engines()) {
        for (const std::size_t count : {1, 100}) {
            Results results({Precision::f32, 1}, count);
            engine->run(plan.job, Starts(samples).source(), results, {});
            EXPECT_EQ(results, render_pixels(plan, *open_cpu_engine(1), {{0, 0}, {0, 0}, {0, 0}}));
        }
    }
}

TEST(Engines, AgreeAfterAPrefixAndOnListedSamples) {
    for (const char* settings :
         {"center=113.907073430841,40 span=1e-9 t-max=5", "center=130,20 span=0.1 t-max=8 measure=lyapunov",
          "center=130,20 span=0.1 t-max=8 measure=state"}) {
        const Plan plan = plan_of(fmt::format("size=9x7 {}", settings));
        ASSERT_GT(plan.prefix().steps, 0);
        const Field scalar = render_field(plan, *open_cpu_engine(1, cpu_targets().back()));
        for (const auto& engine : tested_engines()) {
            EXPECT_TRUE(same_bits(scalar, render_field(plan, *engine))) << engine->description();
            const Results listed = render_pixels(plan, *engine, {{8, 1}, {0, 6}});
            EXPECT_EQ(listed.outcome(0), scalar.at(8, 1));
            EXPECT_EQ(listed.outcome(1), scalar.at(0, 6));
        }
    }
}

TEST(Engines, AgreeWhereEachStartHasItsOwnStep) {
    for (const char* settings :
         {"", "damping=0.1 precision=f64", "measure=divergence perturb=10 model=spherical phi1=20",
          "measure=lyapunov transient=0.777", "measure=state"}) {
        Plan plan = plan_of(fmt::format("size=9x7 t-max=3.0123 dt=0.01 {}", settings));
        const Field uniform = render_field(plan, *open_cpu_engine());
        plan.job.stretch.most = 2;
        plan.job.settings.restores_energy = true;
        plan.job.schedule.pause_every = 32;
        const Field scalar = render_field(plan, *open_cpu_engine(1, cpu_targets().back()));
        EXPECT_FALSE(same_bits(scalar, uniform));
        for (const auto& engine : tested_engines())
            EXPECT_TRUE(same_bits(scalar, render_field(plan, *engine))) << engine->description() << settings;
    }
}

TEST(Engines, CountTheSameSteps) {
    const Plan plan = plan_of("size=16 t-max=5");
    const auto steps_on = [&](Engine& engine) {
        return render(plan, engine, whole(plan), 1, [](const Tile&) {}).steps;
    };
    EXPECT_GT(steps_on(*open_cpu_engine()), 0);
    for (const auto& engine : tested_engines()) EXPECT_EQ(steps_on(*engine), steps_on(*open_cpu_engine(1)));
}

TEST(Engines, StopWhenAskedAndWorkAfterwards) {
    for (const auto& engine : tested_engines()) {
        std::stop_source stop;
        const Control control{stop.get_token(), [&](double) { stop.request_stop(); }};
        EXPECT_THROW(render_field(plan_of("measure=lyapunov size=4 t-max=1e6 dt=0.005"), *engine, control), Cancelled);
        EXPECT_TRUE(same_bits(field_of("size=8 t-max=1"), field_of("size=8 t-max=1", *engine)));
    }
}

}  // namespace
}  // namespace pendula::testing
