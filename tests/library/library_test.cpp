// The installed library, through its header alone.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <pendula.hpp>

namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

pendula::Engine& engine() {
    static const pendula::OpenEngine open = pendula::open_engine({.backend = "cpu"});
    return *open.engine;
}

// The setting that the action's `InputError` names, and its message.
template <class Action>
std::string refusal(Action action) {
    try {
        action();
    } catch (const pendula::InputError& error) {
        return error.setting() + ": " + error.what();
    }
    return "(accepted)";
}

TEST(Library, NumbersAndTextGiveTheSamePlan) {
    EXPECT_EQ(pendula::make_plan(
                  {{"center", {100, 52.5}}, {"span", 0.1 + 19.9}, {"size", {8, 4}}, {"damping", 0}, {"figure", true}})
                  .recipe(),
              pendula::make_plan({{"center", "100,52.5"}, {"span", "20"}, {"size", "8x4"}, {"figure", "on"}}).recipe());
}

TEST(Library, AFieldTellsCannotFlipFromNotYet) {
    const pendula::Plan plan = pendula::make_plan({{"size", 3}, {"t-max", 0.1}});
    const pendula::Field field = render_field(plan, engine());
    EXPECT_THAT(plan.x(), ElementsAre(-120, 0, 120));
    EXPECT_THAT(plan.y(), ElementsAre(120, 0, -120));
    EXPECT_EQ(field.at(1, 1), -std::numeric_limits<double>::infinity());
    EXPECT_EQ(field.at(0, 0), std::numeric_limits<double>::infinity());
    EXPECT_EQ(field.status[4], pendula::Status::cannot_flip);
    EXPECT_THROW(field.at(3, 0), std::out_of_range);
    EXPECT_EQ(check(plan, engine()).agreeing, 1);
}

TEST(Library, FilesOpenAgain) {
    const std::filesystem::path path = ::testing::TempDir() + "pendula-library-test.npz";
    const pendula::Plan plan = pendula::make_plan({{"measure", "state"}, {"size", 4}, {"t-max", 1}, {"m2", 2}});
    pendula::MapFiles(plan, {path}).write(engine());
    EXPECT_EQ(pendula::load_plan(path).recipe(), plan.recipe());
    EXPECT_EQ(pendula::load_plan(path, {{"size", 6}}).x().size(), 6);
    std::filesystem::remove(path);
}

TEST(Library, OwnStartsEndWhereTheirTracesDo) {
    const std::vector<double> angles{2, 1}, masses{1, 3};
    const pendula::Results ends =
        pendula::run({{"measure", "state"}, {"t-max", 1}}, {{"theta1_rad", angles}, {"m2", masses}}, engine());
    ASSERT_THAT(ends.channels, ElementsAre("theta1_rad", "theta2_rad", "omega1_rad_s", "omega2_rad_s"));
    const pendula::Table swing = pendula::trace({{"theta1", "1rad"}, {"m2", 3}, {"t-max", 1}}, 0.5);
    EXPECT_THAT(swing["t_s"], ElementsAre(0, 0.5, 1));
    for (std::size_t i = 0; i < ends.channels.size(); ++i)
        EXPECT_NEAR(ends.value(1, i), swing[ends.channels[i]].back(), 1e-3);
}

TEST(Library, HasEveryAnalysis) {
    const std::vector<double> exponents = pendula::spectrum({{"model", "single"}, {"theta1", 30}, {"damping", 1}});
    EXPECT_THAT(exponents, ElementsAre(DoubleNear(-0.5, 0.01), DoubleNear(-0.5, 0.01)));

    const pendula::Table points = pendula::section({{"t-max", 20}}, 11, 2);
    EXPECT_THAT(points["theta1_rad"],
                ::testing::AllOf(::testing::SizeIs(::testing::Gt(10)), ::testing::Each(DoubleNear(0, 1e-6))));

    const std::vector<double> masses{1, 2};
    const pendula::Table shares =
        pendula::fraction({{"t-max", 200}}, {1, 25}, engine(), {.starts = 40, .sweep = {"m2", masses}});
    EXPECT_THAT(shares["m2"], ElementsAre(1, 1, 2, 2));
    EXPECT_LT(shares["chaotic"][0], 0.1);
    EXPECT_GT(shares["chaotic"][1], 0.7);

    const std::vector<pendula::Trial> trials = pendula::compare({{"theta1", 120}, {"t-max", 1}, {"dt", 0.001}});
    const auto error_of = [&](const char* method) {
        return std::ranges::find(trials, method, &pendula::Trial::method)->largest_error;
    };
    EXPECT_LT(error_of("rk4"), error_of("euler") / 1000);
}

TEST(Library, AnErrorCarriesItsSetting) {
    EXPECT_THAT(refusal([] { pendula::make_plan({{"m2", -1}}); }), ::testing::StartsWith("m2: m2 must be positive"));
    EXPECT_THAT(refusal([] { pendula::trace({{"size", 8}}); }), HasSubstr("size has no effect"));
    EXPECT_THAT(refusal([] { pendula::MapFiles(pendula::make_plan({}), {"a.jpg"}); }),
                ::testing::StartsWith("output: output needs the extension"));
    EXPECT_THAT(refusal([] { pendula::trace({}, 0); }), HasSubstr("every must be positive"));
    const std::vector<double> one{1}, bad{1, std::nan("")};
    EXPECT_THAT(refusal([&] { pendula::run({}, {{"theta1", bad}}, engine()); }), HasSubstr("got nan at index 1"));
    EXPECT_THAT(refusal([&] { pendula::run({}, {{"theta1", one}, {"m2", bad}}, engine()); }),
                HasSubstr("has 2 values"));
    EXPECT_THAT(refusal([&] { pendula::run({}, {{"thet1", one}}, engine()); }), HasSubstr("did you mean theta1"));
    EXPECT_THAT(refusal([&] { pendula::run({}, {}, engine()); }), HasSubstr("no column"));
}

TEST(Library, ALongCallCanBeStopped) {
    std::stop_source stop;
    const pendula::Control control{stop.get_token(), [&](double) { stop.request_stop(); }};
    const pendula::Plan plan = pendula::make_plan({{"measure", "lyapunov"}, {"size", 16}, {"t-max", 1e5}});
    EXPECT_THROW(render_field(plan, engine(), control), pendula::Cancelled);
}

}  // namespace
