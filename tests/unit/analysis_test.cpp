// Integrators, sections and energy surfaces.
#include <numbers>

#include "host/motion/compare.hpp"
#include "host/motion/fraction.hpp"
#include "host/motion/methods.hpp"
#include "host/motion/section.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Methods, EachHasItsOrder) {
    for (const char* pendulum : {"theta1=60 theta2=-10 damping=0.2", "model=spherical theta1=40 phi2=20 phidot1=1"}) {
        const Pose truth = pose_at(fmt::format("{} t-max=1 dt=0.0001", pendulum), 1);
        for (const Method& method : methods()) {
            if (method.is_adaptive) continue;
            const auto error = [&](double dt) {
                return separation(
                    plan_trace(recipe_of(fmt::format("{} t-max=1 dt={}", pendulum, dt)), &method).trajectory()->at(1),
                    truth);
            };
            const double dt = method.order == 8 ? 0.1 : method.order == 4 ? 0.004 : 0.0005;
            EXPECT_NEAR(std::log2(error(dt) / error(dt / 4)) / 2, method.order, method.order == 8 ? 1 : 0.3)
                << method.name << ", " << pendulum;
        }
    }
}

TEST(Methods, DormandPrinceIsOfFifthOrderInItsWork) {
    const Recipe recipe = recipe_of("theta1=60 theta2=-10 t-max=3");
    const auto truth = plan_trace(recipe_of("theta1=60 theta2=-10 t-max=3 dt=0.0001")).trajectory();
    const auto run = [&](double tolerance) {
        const auto trajectory = find_method("dopri5")->start(plan_trace(recipe, find_method("dopri5"), tolerance));
        double error = 0;
        for (int tenth = 1; tenth <= 30; ++tenth)
            error = std::max(error, separation(trajectory->at(tenth / 10.0), truth->at(tenth / 10.0)));
        return std::pair{error, static_cast<double>(trajectory->evaluations)};
    };
    const auto [loose_error, loose_work] = run(1e-7);
    const auto [tight_error, tight_work] = run(1e-11);
    // Its fifth-order error term is minimised, so at practical tolerances the sixth shows too.
    const double order = std::log(loose_error / tight_error) / std::log(tight_work / loose_work);
    EXPECT_TRUE(order > 4.7 && order < 6.3) << order;
}

TEST(Compare, MarksWhatBlewUp) {
    const std::vector<Trial> trials = compare_methods(recipe_of("theta1=170 theta2=80 t-max=10 dt=0.05"));
    ASSERT_EQ(trials.size(), methods().size() + 1);
    for (const Trial& trial : trials) {
        if (trial.method == "euler") {
            EXPECT_TRUE(trial.has_failed && std::isnan(trial.rms_error));
        } else if (trial.method == "rkf78") {
            EXPECT_TRUE(!trial.has_failed && trial.rms_error <= trial.largest_error &&
                        trial.final_error <= trial.largest_error);
            EXPECT_EQ(trial.evaluations, 13 * 200);
        }
    }
}

TEST(Section, PointsLieOnTheSectionAndOnTheSurface) {
    for (const char* settings : {"t-max=20", "model=spring stiffness=8 m2=2 t-max=20"}) {
        const Recipe recipe = recipe_of(settings);
        Section section(recipe, 15, 19);
        section.follow_orbits();
        ASSERT_GT(section.point_count(), 19 * 5);
        const Mechanics mechanics(recipe.model(), make_setup(pendulum_of(recipe)));
        for (const std::vector<Passage>& orbit : section.passages) {
            for (const auto& [time, at] : orbit) {
                EXPECT_NEAR(at[theta1], 0, 1e-7);  // (ω dt)⁴ / 384, with the fastest rate
                EXPECT_GT(at[omega1], 0);
                EXPECT_NEAR(mechanics.dynamics().pose(at, 0).energy - mechanics.dynamics().pose({}, 0).energy, 15,
                            15e-5);
            }
        }
    }
}

// The motion keeps Liouville's measure, so starts drawn from it must look the same after moving. Any other would not.
TEST(Fraction, StartsAreUniformOnTheSurface) {
    const Recipe recipe = recipe_of("m2=5 t-max=1 dt=0.002");
    const Mechanics mechanics(recipe.model(), make_setup(pendulum_of(recipe)));
    const std::vector<Coordinates> starts = draw_starts(mechanics, 150, 1500, 7);
    EXPECT_EQ(starts[9][omega2], draw_starts(mechanics, 150, 10, 7)[9][omega2]);

    TracePlan plan = plan_trace(recipe);
    std::array<double, 2> changes{};
    for (const Coordinates& start : starts) {
        ASSERT_NEAR(mechanics.dynamics().pose(start, 0).energy - mechanics.dynamics().pose({}, 0).energy, 150, 1e-9);
        plan.model->set_start(plan.setup, start);
        const Coordinates later = plan.trajectory()->at(0.3).variables;
        const auto bend = [](const Coordinates& at) { return std::cos(2 * (at[theta1] - at[theta2])); };
        changes[0] += (bend(later) - bend(start)) / 1500;
        changes[1] += (std::cos(later[theta1]) - std::cos(start[theta1])) / 1500;
    }
    EXPECT_THAT(changes,
                ::testing::Each(::testing::DoubleNear(0, 0.07)));  // three standard errors; without √det M, 0.17
}

TEST(Fraction, IsNilAtLowEnergyAndNearlyAllAtMiddling) {
    const auto fraction = [](double energy) {
        return EnergySurface(recipe_of("t-max=100"), energy).chaotic_fraction(*open_cpu_engine(), 48, 1);
    };
    const Fraction low = fraction(1);
    EXPECT_EQ(low.chaotic + low.undecided + low.low, 0);
    EXPECT_NEAR(low.high, 0.0741, 1e-4);  // z² / (n + z²)
    EXPECT_GT(fraction(40).chaotic, 0.85);
    EXPECT_EQ(EnergySurface(recipe_of("t-max=0.1"), 20).chaotic_fraction(*open_cpu_engine(), 8, 1).undecided, 1);
}

}  // namespace
}  // namespace pendula::testing
