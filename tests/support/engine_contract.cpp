#include "tests/support/engine_contract.hpp"

#include <stop_token>

#include "tests/support/formulas.hpp"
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
    kinds.insert(
        kinds.end(),
        {"model=compound flip=inner omega1=2 omega2=-3 damping=0.3",
         "axes=theta1,m2:log span=360,1 theta2=100 flip=outer",
         "dt=0.2 span=360,360",  // some pixels fail
         "measure=lyapunov transient=0.777 tangent=all", "measure=lyapunov axes=omega1,damping theta1=100",
         "measure=divergence perturb=5 threshold=170 damping=0.1",
         "model=compound friction1=0.2 friction2=0.05 measure=lyapunov", "model=triple dt=0.02",
         "model=triple measure=energy-error dt=0.02", "model=cart measure=divergence perturb=10 dt=0.02",
         "model=driven measure=lyapunov transient=0.777 dt=0.01", "model=lorenz measure=divergence perturb=0.1 dt=0.02",
         "model=henon-heiles span=3,3 dt=0.05", "model=henon-heiles measure=state span=6,6 dt=0.05",  // some escape
         "model=kapitza measure=state dt=0.01"});
    return kinds;
}

INSTANTIATE_TEST_SUITE_P(Engines, SameBits,
                         ::testing::Combine(::testing::ValuesIn(kinds_of_map()), ::testing::Values("f32", "f64")));

TEST(Engines, AgreeOnRandomFormulas) {
    Dice dice(15);
    const auto engines = tested_engines();
    std::ptrdiff_t values = 0;
    for (int round = 0; round < 24; ++round) {
        const std::string first = random_formula(dice, 3), second = random_formula(dice, 2);
        const std::string system =
            fmt::format("variables = ['x', 'y']\n[equations]\nx = '{} + sin(t)/(1 + t)'\ny = '{}'", first, second);
        const Plan plan(draft_plan(
            typed_recipe(system, fmt::format("measure={} precision={} size=7x5 center=0.1,0.2 span=3 t-max=0.1 dt=0.03",
                                             round % 4 < 2 || system.contains("sign") ? "state" : "lyapunov",
                                             round % 2 == 0 ? "f32" : "f64"))));
        const auto results_on = [&](Engine& engine) {
            Results results;
            engine.run(plan.job, plan.window.starts(plan.setup, whole(plan)).source(), results, {});
            return results;
        };
        const Results interpreted = results_on(*open_cpu_engine(1, cpu_targets().back()));
        values += std::ranges::count(interpreted.statuses(), Status::ok);
        for (const auto& engine : engines)
            EXPECT_EQ(interpreted, results_on(*engine)) << engine->description() << system;
    }
    EXPECT_GT(values, 600);
}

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
          "center=130,20 span=0.1 t-max=8 measure=state", "model=driven center=30,1 span=1e-7,1e-9 t-max=3"}) {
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
