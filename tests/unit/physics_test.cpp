// The equations and the integrator, against what theory says of them.
#include <numbers>

#include "host/motion/spectrum.hpp"
#include "kernels/numbers/logarithm.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

// The order that errors at a step and at a quarter of it imply.
template <class ValueAtStep>
double order_of(ValueAtStep value, double dt) {
    const double truth = value(dt / 64);
    return std::log2(std::fabs((value(dt) - truth) / (value(dt / 4) - truth))) / 2;
}

TEST(Physics, StartEnergyIsThePublishedOne) {
    EXPECT_NEAR(pose_at("theta1=120 theta2=-10 t-max=1", 0).energy, 0.149036, 1e-6);
}

TEST(Physics, ConvergesAtFourthOrder) {
    for (const char* extra : {"", "model=compound", "damping=0.5 omega1=2"}) {
        const auto angle = [&](double dt) {
            return pose_at(fmt::format("theta1=60 theta2=-10 t-max=1 dt={} {}", dt, extra), 1).variables[theta2];
        };
        EXPECT_NEAR(order_of(angle, 0.004), 4, 0.3) << extra;
    }
}

TEST(Physics, FlipIsLocatedToTheIntegratorsOrder) {
    const auto flip = [](double dt) { return value_of_start(fmt::format("theta1=150 theta2=30 t-max=5 dt={}", dt)); };
    for (const double dt : {0.02, 0.01}) EXPECT_GT(order_of(flip, dt), 3.8) << dt;
}

TEST(Physics, SmallSwingsHaveTheNormalModesFrequency) {
    // Equal arms swing in phase at θ2 = √2 θ1, with ω² = (2 − √2) g/l.
    const double period = 2 * std::numbers::pi / std::sqrt((2 - std::numbers::sqrt2) * 9.81);
    const Pose pose = pose_at("theta1=1e-4rad theta2=1.41421356237e-4rad t-max=3", period / 2);
    EXPECT_NEAR(pose.variables[theta1], -1e-4, 1e-10);
    EXPECT_NEAR(pose.variables[theta2], -std::numbers::sqrt2 * 1e-4, 1e-10);
}

TEST(Physics, EnergyDriftsLittleForRandomPendulums) {
    Dice dice(1);
    for (int trial = 0; trial < 6; ++trial) {
        const std::string settings = dice.pendulum() + "measure=energy-error size=6 center=3,5 t-max=20";
        const double worst = std::ranges::max(values_of(field_of(settings)));
        EXPECT_GT(worst, 0) << settings;
        EXPECT_LT(worst, 1e-3) << settings;
    }
}

TEST(Physics, DampingOnlyLosesEnergy) {
    const auto trajectory = plan_trace(recipe_of("theta1=130 theta2=-30 damping=0.2 t-max=20")).trajectory();
    for (int second = 0; second < 20; ++second) {
        EXPECT_LT(trajectory->at(second + 1).energy, trajectory->at(second).energy);
    }
}

TEST(Physics, ScalingLengthsScalesTime) {
    const double flip = value_of_start("theta1=150 theta2=30 t-max=5");
    EXPECT_NEAR(value_of_start("theta1=150 theta2=30 t-max=5e-6 l1=1e-12 l2=1e-12 m1=1e9 m2=1e9") * 1e6, flip, 1e-6);
}

TEST(Physics, ARunEndsExactlyAtTMax) {
    const Pose uneven = pose_at("theta1=120 theta2=-10 t-max=1 dt=0.0007", 1);
    EXPECT_NEAR(uneven.variables[theta2], pose_at("theta1=120 theta2=-10 t-max=1 dt=0.0005", 1).variables[theta2],
                1e-8);

    const double flip = value_of_start("theta1=150 theta2=30 t-max=5 dt=0.007");
    EXPECT_NEAR(value_of_start(fmt::format("theta1=150 theta2=30 dt=0.007 t-max={}", flip + 1e-5)), flip, 1e-6);
    EXPECT_EQ(value_of_start(fmt::format("theta1=150 theta2=30 dt=0.007 t-max={}", flip - 1e-5)), infinity);
}

TEST(Physics, AnArmThatJustPassesTheTopInsideAStepHasFlipped) {
    // Just past an edge at 113.907073430841°, the arm is over the top for a small part of one step.
    const std::string over = "theta1=113.90708 theta2=40 t-max=4";
    const double flip = value_of_start(over + " dt=1e-4");
    ASSERT_NEAR(flip, 1.747, 0.001);

    const auto trajectory = plan_trace(recipe_of(over + " dt=0.004")).trajectory();
    for (const double step : {std::floor(flip / 0.004), std::ceil(flip / 0.004)}) {
        ASSERT_LT(widest_angle(trajectory->at(step * 0.004)), std::numbers::pi);
    }
    EXPECT_NEAR(value_of_start(over + " dt=0.004"), flip, 1e-3);
}

TEST(Physics, EachFlipRuleWatchesItsArm) {
    const std::string start = "theta1=170 theta2=170 t-max=20 dt=0.001 ";
    const std::array times{value_of_start(start + "flip=inner"), value_of_start(start + "flip=outer")};
    EXPECT_EQ(value_of_start(start), std::min(times[0], times[1]));
    for (const int arm : {0, 1}) {
        EXPECT_NEAR(std::fabs(pose_at(start, times.at(arm)).variables.at(theta1 + arm)), std::numbers::pi, 1e-8);
    }
}

TEST(Physics, AnUprightArmHasFlippedAtZero) {
    EXPECT_EQ(value_of_start("theta1=10 theta2=-180"), 0);
    EXPECT_EQ(value_of_start("theta1=540 flip=inner"), 0);
    EXPECT_GT(value_of_start("theta1=170 theta2=180 flip=inner"), 0);
}

TEST(Lyapunov, TangentMatchesATwinsSeparation) {
    for (const double t_max : {0.003, 2.0}) {  // the first is shorter than a rescaling interval
        const std::string run = fmt::format("theta2=-10 damping=0.1 dt=0.0005 t-max={} ", t_max);
        const Pose a = pose_at(run + "theta1=1.9999999rad", t_max);
        const Pose b = pose_at(run + "theta1=2.0000001rad", t_max);
        const double gap = std::hypot(
            std::hypot(a.variables[theta1] - b.variables[theta1], a.variables[theta2] - b.variables[theta2]),
            std::hypot(a.variables[omega1] - b.variables[omega1], a.variables[omega2] - b.variables[omega2]));
        EXPECT_NEAR(value_of_start(run + "theta1=2rad measure=lyapunov"), std::log(gap / 2e-7) / t_max, 1e-4);
    }
}

TEST(Lyapunov, LongRunsStayFiniteInF32AndVanishOnRegularOrbits) {
    const Field field = field_of("measure=lyapunov size=2x1 center=70,10 span=240 t-max=1000 precision=f32");
    EXPECT_NEAR(field.value(0), 0, 0.01);   // θ1 = 10°
    EXPECT_NEAR(field.value(1), 1.1, 0.4);  // θ1 = 130°
}

TEST(Lyapunov, ASettledPendulumContracts) {
    for (const double value : values_of(field_of("measure=lyapunov size=3x2 damping=1 t-max=400"))) {
        EXPECT_NEAR(value, -0.49, 0.02);
    }
}

TEST(Lyapunov, TransientLeavesOutAFirstStretch) {
    const std::string start = "measure=lyapunov theta1=130 theta2=-10 dt=0.001 ";
    const double growth = 3 * value_of_start(start + "t-max=3") - 1.2345 * value_of_start(start + "t-max=1.2345");
    EXPECT_NEAR(value_of_start(start + "t-max=3 transient=1.2345"), growth / (3 - 1.2345), 1e-7);
}

TEST(Lyapunov, LogarithmMatchesTheLibrarys) {
    for (const double x : {1e-300, 0.3, 0.70711, 1.0, std::nextafter(std::numbers::sqrt2, 0.0), 7.0, 1e300}) {
        EXPECT_NEAR(logarithm(x), std::log(x), 4e-16 * (1 + std::fabs(std::log(x))));
    }
}

TEST(Divergence, TwinsAreAThresholdApartAtThatTime) {
    for (const double threshold : {1.0, 30.0, 175.0}) {
        const std::string run = "theta2=-10 t-max=30 dt=0.001 ";
        const double time = value_of_start(run + fmt::format("theta1=130 measure=divergence threshold={}", threshold));
        const Pose a = pose_at(run + "theta1=130", time);
        const Pose b = pose_at(run + "theta1=130.05", time);
        const double gap = std::max(std::fabs(a.variables[theta1] - b.variables[theta1]),
                                    std::fabs(a.variables[theta2] - b.variables[theta2]));
        EXPECT_NEAR(gap * 180 / std::numbers::pi, threshold, 1e-4);
    }
}

Exponents spectrum_of(std::string_view settings) {
    const TracePlan plan = plan_spectrum(recipe_of(settings));
    return lyapunov_spectrum(plan, {plan.job.schedule.t_max, 100});
}

TEST(Spectrum, PairsUpAndMatchesThePublishedExponent) {
    const Exponents exponents = spectrum_of("theta1=130 theta2=-10 g=9.8 t-max=500");
    EXPECT_NEAR(exponents[0], 1.05, 0.15);  // nearby starts scatter by that much
    EXPECT_NEAR(exponents[0] + exponents[3], 0, 0.005);
    EXPECT_NEAR(exponents[1] + exponents[2], 0, 0.005);
}

TEST(Spectrum, SumsToMinusTwiceTheDamping) {
    const Exponents exponents = spectrum_of("theta1=130 theta2=-30 damping=0.3 t-max=200");
    EXPECT_NEAR(exponents[0] + exponents[1] + exponents[2] + exponents[3], -0.6, 0.005);
}

}  // namespace
}  // namespace pendula::testing
