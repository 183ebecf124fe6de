// A step for each start, from its energy; and that energy restored.
#include <numbers>
#include <set>

#include "host/recipe/toml.hpp"
#include "host/tune/zoom/deep_plan.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

double stretch_of(std::string_view start, Stretch stretch = {.most = 2}) {
    const TracePlan plan = plan_trace(recipe_of(fmt::format("measure=divergence dt=0.01 t-max=1 {}", start)));
    Job job = plan.job;
    job.stretch = stretch;
    return job_of_start(job, plan.setup).schedule.dt / 0.01;
}

// The default pendulum has 2 (1 − cos θ1) + (1 − cos θ2) of 6 parts of the potential's range.
TEST(Stretch, GoesAsTheRootOfTheEnergyInSixteenths) {
    EXPECT_DOUBLE_EQ(stretch_of("theta1=180 theta2=180"), 1);
    EXPECT_DOUBLE_EQ(stretch_of("theta1=90 theta2=90"), 22.0 / 16);
    EXPECT_DOUBLE_EQ(stretch_of("theta1=0 theta2=180"), 27.0 / 16);
    EXPECT_DOUBLE_EQ(stretch_of("model=spherical theta1=0 theta2=0 phi1=90 phi2=-90"), 22.0 / 16);
    EXPECT_DOUBLE_EQ(stretch_of("theta1=180 theta2=180", {.most = 2, .full_energy = 2}), 22.0 / 16);
}

TEST(Stretch, StaysWithinItsBounds) {
    EXPECT_DOUBLE_EQ(stretch_of("theta1=0 theta2=0"), 2);
    EXPECT_DOUBLE_EQ(stretch_of("theta1=10 theta2=0", {.most = 1.4}), 1.4);
    for (const char* start :
         {"theta1=0 omega1=30", "theta1=10 g=0 omega2=1", "theta1=10 g=0", "model=single theta1=10"})
        EXPECT_DOUBLE_EQ(stretch_of(start), 1) << start;
}

TEST(Stretch, APixelReplaysWithItsOwnStep) {
    for (const std::string settings : {"size=6 center=7,3 t-max=20", "size=6 t-max=9 measure=divergence damping=0.1"}) {
        Plan plan = plan_of(settings + " dt=0.01 precision=f32");
        plan.job.stretch.most = 2;
        plan.job.settings.restores_energy = true;
        plan.job.schedule.pause_every = 256;
        const Field field = render_field(plan, *open_cpu_engine());
        std::set<double> steps;
        for (int col = 0; col < 6; ++col) {
            for (int row = 0; row < 3; ++row) {
                const TracePlan replay = plan_replay(plan, {col, row});
                EXPECT_EQ(replay.job.stretch, Stretch{});
                EXPECT_EQ(replay.outcome(), field.at(col, row)) << settings;
                if (const Outcome pixel = field.at(col, row);
                    plan.settings.has_barrier() && pixel.status == Status::ok) {
                    EXPECT_NEAR(widest_angle(replay.trajectory()->at(pixel.values[0])), std::numbers::pi, 1e-3);
                }
                steps.insert(replay.job.schedule.dt);
            }
        }
        EXPECT_GT(steps.size(), 4);
    }
}

// The last is a deep zoom.
TEST(RestoredEnergy, StaysNearTheStartsInAPixelsReplay) {
    for (const std::string window :
         {"center=100,0 span=20", "center=130,0 span=20 model=spring", "center=100,0 span=0.1"}) {
        Plan plan = plan_of(window + " size=2 t-max=30 precision=f64 flip=inner shortcuts=none");
        plan = with_steps(plan, 30, 0.02);
        plan.job.stretch = {};
        plan.job.schedule.pause_every = 16;
        const auto loss_when = [&](bool restores) {
            plan.job.settings.restores_energy = restores;
            const auto trajectory = plan_replay(plan, {0, 0}).trajectory();
            return std::fabs(trajectory->at(0).energy - trajectory->at(1488 * 0.02).energy);
        };
        EXPECT_LT(loss_when(true), loss_when(false) / 10) << window;
    }
}

TEST(Stretch, IsStoredAndObeyed) {
    Plan plan = plan_of("size=12 t-max=10 dt=auto");
    plan.job.stretch = {1.4, 1.25};
    plan.job.settings.restores_energy = true;
    plan.job.schedule.pause_every = 64;
    plan.recipe.resolved->numerics = plan.numerics();
    const std::string text = to_toml(plan.recipe);
    const Plan reopened = make_plan(from_toml(text));
    EXPECT_EQ(reopened.job.stretch, plan.job.stretch);
    EXPECT_TRUE(same_bits(render_field(reopened, *open_cpu_engine()), render_field(plan, *open_cpu_engine())));
    EXPECT_THAT(refusal([&] { from_toml(replaced(text, "most = 1.4", "most = 0.0")); }), HasSubstr("damaged"));
}

}  // namespace
}  // namespace pendula::testing
