// The single, spring and spherical models, against what theory says of them.
#include <numbers>
#include <numeric>

#include "host/motion/spectrum.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Single, PeriodIsTheEllipticIntegral) {
    for (const double degrees : {10.0, 90.0, 170.0}) {
        // K(k) = π / (2 AGM(1, √(1 − k²))), with k the sine of half the amplitude.
        double a = 1;
        double b = std::cos(degrees / degrees_per_radian / 2);
        for (int i = 0; i < 10; ++i) b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
        const double period = 2 * std::numbers::pi * std::sqrt(2 / 9.81) / a;
        const std::string start = fmt::format("model=single l1=2 theta1={} t-max=10", degrees);
        EXPECT_NEAR(pose_at(start, period / 4).variables[theta1], 0, 1e-7) << degrees;
        EXPECT_NEAR(pose_at(start, period).variables[1], 0, 1e-7) << degrees;
    }
}

TEST(Single, FlipsExactlyAboveTheSeparatrix) {
    const Plan plan = plan_of("model=single size=24 t-max=20");
    ASSERT_EQ(plan.window.y.parameter->name, "omega1");
    const Field field = render_field(plan, *open_cpu_engine());
    for (int index = 0; index < 24 * 24; ++index) {
        const auto start = setup_at(plan, {index % 24, index / 24});
        const double cosine = start[0], omega = start[1];
        EXPECT_EQ(std::isfinite(field.value(index)), omega * omega / 2 > 9.81 * (1 + cosine));
    }
}

TEST(Spring, HasTwoNormalModes) {
    for (const auto& [sign, stiffening] : {std::pair{1, 0.0}, std::pair{-1, 2 * 3 / 0.5}}) {
        const double half_period = std::numbers::pi / std::sqrt(9.81 / 2 + stiffening);
        const Pose pose = pose_at(
            fmt::format("model=spring stiffness=3 m1=0.5 m2=0.5 l1=2 l2=2 theta1=1e-4rad theta2={}e-4rad t-max=3",
                        sign),
            half_period);
        EXPECT_NEAR(pose.variables[theta1], -1e-4, 1e-11);
        EXPECT_NEAR(pose.variables[theta2], -1e-4 * sign, 1e-11);
        EXPECT_NEAR(pose.variables[omega1], 0, 1e-10);
    }
}

TEST(Spherical, IsTheCompoundPendulumInAPlane) {
    const std::string start = " m2=2 l2=0.7 theta1=120 theta2=-10 omega2=1 damping=0.1 t-max=3";
    EXPECT_LT(separation(pose_at("model=spherical" + start, 3), pose_at("model=compound" + start, 3)), 1e-6);
    const std::string twins = start + " measure=divergence perturb=5";
    EXPECT_NEAR(value_of_start("model=spherical" + twins), value_of_start("model=compound" + twins), 1e-6);

    // In a plane, a change (δθ, δω) moves a rod's vector by δθ, and its rate by δω across and ω δθ along.
    const auto planar_at = [&](double shift) {
        return pose_at(fmt::format("model=compound{} dt=0.0005 theta1={}", start, 120 + shift * degrees_per_radian), 3)
            .variables;
    };
    const Coordinates low = planar_at(-1e-7), high = planar_at(1e-7);
    double gap = 0;
    for (const int arm : {0, 1}) {
        const double turn = high.at(theta1 + arm) - low.at(theta1 + arm);
        gap = std::hypot(gap,
                         std::hypot(turn, high.at(omega1 + arm) - low.at(omega1 + arm), high.at(omega1 + arm) * turn));
    }
    EXPECT_NEAR(value_of_start("model=spherical measure=lyapunov tangent=theta1" + start), std::log(gap / 2e-7) / 3,
                1e-4);
}

TEST(Spherical, PassesThroughThePoleOfItsAngles) {
    // Swinging in φ alone is the planar pendulum, turned by 90°.
    const auto turned = plan_trace(recipe_of("model=spherical phi1=90 phi2=130 t-max=2")).trajectory();
    const auto planar = plan_trace(recipe_of("model=compound theta1=90 theta2=130 t-max=2")).trajectory();
    for (int tenth = 0; tenth <= 20; ++tenth) {
        for (const int arm : {0, 1})
            EXPECT_NEAR(turned->at(tenth / 10.0).variables.at(phi1 + arm),
                        planar->at(tenth / 10.0).variables.at(theta1 + arm), 1e-6);
    }
    const std::string run = "model=spherical measure=lyapunov theta2=30 t-max=2 phi1=";
    EXPECT_NEAR(value_of_start(run + "90"), value_of_start(run + "89.9999"), 1e-3);
}

TEST(Spherical, KeepsEnergyAndVerticalAngularMomentum) {
    const auto trajectory =
        plan_trace(recipe_of("model=spherical theta1=100 theta2=20 phi1=40 phi2=-70 phidot1=2 omega2=3 t-max=20"))
            .trajectory();
    const auto momentum = [&](double time) {
        constexpr double h = 1e-5;
        const auto rods = [&](double at) {
            const Point joint = trajectory->at(at).points[0], end = trajectory->at(at).points[1];
            return std::array{joint, Point{end.x - joint.x, end.y - joint.y, end.z - joint.z}};
        };
        const auto before = rods(time - h), after = rods(time + h);
        const auto swept = [&](int a, int b) {
            return (before.at(a).z * after.at(b).x - before.at(a).x * after.at(b).z) / (2 * h);
        };
        return swept(0, 0) * 4 / 3 + swept(1, 1) / 3 + (swept(0, 1) + swept(1, 0)) / 2;  // A, B and K of unit rods
    };
    ASSERT_GT(std::fabs(momentum(0.1)), 0.1);
    for (const double time : {3.0, 11.0, 19.0}) {
        EXPECT_NEAR(momentum(time), momentum(0.1), 1e-6);
        EXPECT_NEAR(trajectory->at(time).energy, trajectory->at(0).energy, 1e-6);
    }
}

TEST(Spherical, TangentMatchesATwinsSeparation) {
    const auto state = [](double theta1) {
        const auto trajectory =
            plan_trace(
                recipe_of(fmt::format(
                    "model=spherical theta1={}rad theta2=20 phi1=30 phi2=-50 phidot1=1 t-max=2 dt=0.0005", theta1)))
                .trajectory();
        std::vector<double> numbers;
        for (const int arm : {0, 1}) {
            const auto [theta, omega, phi, phidot] = Layout{2, false}.arm_of(trajectory->at(2).variables, arm);
            const double ct = std::cos(theta), st = std::sin(theta), cp = std::cos(phi), sp = std::sin(phi);
            numbers.insert(numbers.end(), {st * cp, ct * cp, sp, omega * ct * cp - phidot * st * sp,
                                           omega * st * cp + phidot * ct * sp, phidot * cp});
        }
        return numbers;
    };
    const std::vector<double> a = state(1.9999999), b = state(2.0000001);
    double gap = 0;
    for (std::size_t i = 0; i < a.size(); ++i) gap = std::hypot(gap, a[i] - b[i]);
    EXPECT_NEAR(value_of_start("model=spherical measure=lyapunov tangent=theta1 theta1=2rad theta2=20 phi1=30 phi2=-50 "
                               "phidot1=1 t-max=2 dt=0.0005"),
                std::log(gap / 2e-7) / 2, 1e-4);
}

TEST(Models, ATangentStartsAlongTheValueThatItNames) {
    const std::string start = " theta1=100 theta2=40 omega1=0 omega2=0 t-max=2 dt=0.0005 ";
    for (const auto& [name, value] : {std::pair{"theta2", 40.0}, {"omega1", 0.0}, {"omega2", 0.0}}) {
        const double unit = value == 0 ? 1 : degrees_per_radian;
        const Coordinates low = pose_at(fmt::format("{}{}={}", start, name, value - 1e-7 * unit), 2).variables;
        const Coordinates high = pose_at(fmt::format("{}{}={}", start, name, value + 1e-7 * unit), 2).variables;
        const double gap = std::hypot(std::hypot(high[theta1] - low[theta1], high[omega1] - low[omega1]),
                                      std::hypot(high[theta2] - low[theta2], high[omega2] - low[omega2]));
        EXPECT_NEAR(value_of_start(start + "measure=lyapunov tangent=" + name), std::log(gap / 2e-7) / 2, 1e-4) << name;
    }
}

TEST(Models, SpectraSumToTheDampingOfEachFreedom) {
    for (const auto& [settings, freedoms] :
         {std::pair{"model=single", 1}, {"model=spring theta2=5", 2}, {"model=spherical phi1=20", 4}}) {
        const TracePlan plan = plan_spectrum(recipe_of(fmt::format("{} theta1=100 damping=0.5 t-max=100", settings)));
        const Exponents exponents = lyapunov_spectrum(plan, {100, 100});
        EXPECT_EQ(exponents.size(), 2 * freedoms);
        EXPECT_NEAR(std::reduce(exponents.begin(), exponents.end()), -0.5 * freedoms, 0.02) << settings;
    }
}

TEST(Models, WhatHasNoMeaningIsRefused) {
    EXPECT_THAT(refusal([] { plan_of("model=spherical"); }), HasSubstr("never over it"));
    EXPECT_THAT(refusal([] { plan_of("model=single flip=outer"); }), HasSubstr("needs a second arm"));
    EXPECT_THAT(refusal([] { plan_of("model=single axes=theta1,theta2"); }), HasSubstr("the single model lacks"));
    EXPECT_THAT(refusal([] { plan_of("phi1=3"); }), HasSubstr("needs --model spherical"));
}

}  // namespace
}  // namespace pendula::testing
