// Recipes as people type them, and as files hold them.
#include <sstream>

#include "host/files/png.hpp"
#include "host/recipe/presets.hpp"
#include "host/recipe/toml.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Recipe, BadSettingsAreNamed) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"m1=nan", "--m1 must be a finite number, got 'nan'"},
        {"l2=-1", "--l2 must be positive, got '-1'"},
        {"m2=0", "--m2 must be positive"},
        {"g=-9.81", "--g must be zero or positive"},
        {"dt=inf", "--dt must be a finite time"},
        {"size=0", "--size must be positive"},
        {"size=3.5", "whole pixels"},
        {"size=2000000", "from 1 to 1000000"},
        {"model=compund", "did you mean compound?"},
        {"dampng=1", "did you mean damping?"},
        {"com1=0.3", "needs --model compound"},
        {"perturb=1", "belongs to divergence"},
        {"theta1=3", "is an axis of the map"},
        {"t-max=1e9", "the limit is 1e+09"},
        {"axes=m1,m1", "two different quantities"},
        {"axes=m1,g center=1,5 span=4,1", "reaches m1 = -1"},
        {"measure=energy-error damping=0.1", "needs --damping 0"},
        {"measure=energy-error g=0", "needs a positive --g"},
        {"measure=lyapunov transient=20", "shorter than --t-max"},
        {"theta2=pi/0 axes=m1,m2", "an angle such as"},
        {"axes=g:log,m1 center=0,1", "positive on a log scale"},
        {"range=0,10", "log scale"},
        {"span=1e-25 center=100,50", "too narrow"},
    };
    for (const auto& each : cases) EXPECT_THAT(refusal([&] { plan_of(each.first); }), HasSubstr(each.second));
}

TEST(Recipe, AnglesTakeUnits) {
    EXPECT_EQ(recipe_of("theta1=0.5pi").number("theta1"), 90);
    EXPECT_EQ(recipe_of("theta1=−90°").number("theta1"), -90);
    EXPECT_NEAR(recipe_of("theta1=1RAD").number("theta1"), 57.29577951308232, 1e-13);
}

TEST(Recipe, KeepsEveryDigit) {
    const std::string center = "103.53904915258972561087,56.70743845944226968454";
    EXPECT_EQ(from_toml(to_toml(recipe_of("center=" + center))).text("center"), center);
    EXPECT_EQ(from_toml("center = [" + center + "]").text("center"), center);
}

TEST(Recipe, SavedAsPeopleSaveThings) {
    EXPECT_EQ(from_toml("\xEF\xBB\xBF# mine\r\n  T_Max = 5 \r\nMODEL=' Compound '\r\nsize = [30, 20]"),
              recipe_of("t-max=5 model=compound size=30x20"));
    EXPECT_EQ(from_toml("# caf\xE9 é\rspan\u00A0= '20°'\romega1 = −1.5"), recipe_of("span=20 omega1=-1.5"));
    EXPECT_THAT(refusal([] { from_toml("model = 'θ é'"); }), HasSubstr("got 'θ é'"));
    EXPECT_THAT(refusal([] { from_toml("\"θ\" = 1"); }), HasSubstr("no setting 'θ'"));
    EXPECT_THAT(refusal([] { from_toml("m1 = 1\nθ = 1"); }), HasSubstr("line 2"));
    EXPECT_EQ(from_toml("center = ['π', 0.12345678901234567890123]"), recipe_of("center=pi,0.12345678901234567890123"));
    Recipe figure = from_toml("command = 'fraction'\noptions = {sweep = 'θ \"é\"', energy = 1.5}");
    EXPECT_EQ(figure.made_by.options["energy"], "1.5");
    EXPECT_EQ(from_toml(to_toml(figure)).made_by.options["sweep"], "θ \"é\"");
    EXPECT_THAT(refusal([] { from_toml("m1 = é"); }), HasSubstr("line 1"));
}

TEST(Recipe, BadFilesNameTheLine) {
    EXPECT_THAT(refusal([] { from_toml("m1 = 1\ntmax = 3"); }),
                HasSubstr("line 2: there is no setting 'tmax'; did you mean t-max?"));
    EXPECT_THAT(refusal([] { from_toml("m1 = \n"); }), HasSubstr("line 1 is not valid TOML"));
    EXPECT_THAT(refusal([] { from_toml("format = 99\nnovelty = 1"); }), HasSubstr("up to format 2, not '99'"));
}

TEST(Recipe, StoredNumericsHoldUntilASettingChanges) {
    Recipe recipe = plan_of("size=8").recipe;
    recipe.resolved->numerics = {0.004, Precision::f64};  // as another version might have chosen
    const std::string text = to_toml(recipe);
    EXPECT_EQ(make_plan(from_toml(text)).job.schedule.dt, 0.004);
    EXPECT_EQ(make_plan(from_toml(text).overridden_by(recipe_of("size=9"))).job.schedule.dt,
              plan_of("size=9").job.schedule.dt);

    std::string edited = text;
    edited.replace(edited.find("size = 8"), 8, "size = 9");
    EXPECT_EQ(make_plan(from_toml(edited)).job.schedule.dt, plan_of("size=9").job.schedule.dt);
}

TEST(Recipe, OneNumberKeepsTheShape) {
    EXPECT_EQ(recipe_of("size=300x200").overridden_by(recipe_of("size=600")).size(), (Size{600, 400}));
}

TEST(Recipe, EveryPresetPlansAndSurvivesAFile) {
    for (const Preset& each : presets()) {
        const Draft plan = draft_plan(each.recipe);
        EXPECT_THAT(plan.warnings, ::testing::IsEmpty()) << each.name;
        EXPECT_EQ(to_toml(draft_plan(from_toml(to_toml(plan.recipe))).recipe), to_toml(plan.recipe));
    }
}

// Any other exception, a crash or a sanitizer's report fails these.
TEST(Fuzz, MangledRecipesArePlannedOrRefused) {
    const std::string valid = to_toml(plan_of("model=compound center=100.5,52 span=20 size=30x20 range=1,50").recipe);
    Dice dice(3);
    int accepted = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        accepted += static_cast<int>(refusal([&] { draft_plan(from_toml(mutated(valid, dice))); }) == "(accepted)");
    }
    EXPECT_GT(accepted, 50);
    EXPECT_LT(accepted, 1000);
}

TEST(Fuzz, AMangledPrefixIsRunOrRefused) {
    const std::string valid = to_toml(plan_of("center=113.907073430841,40 span=1e-9 t-max=5 size=2").recipe);
    const std::size_t first = valid.find("resolved.dt"), last = valid.find("surfaces") + 100;
    Dice dice(6);
    int accepted = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const std::string text =
            valid.substr(0, first) + mutated(valid.substr(first, last - first), dice) + valid.substr(last);
        accepted += static_cast<int>(refusal([&] {
                                         const Draft plan = draft_plan(from_toml(text));
                                         if (plan.job.schedule.steps < 10000)
                                             render_field(Plan(plan), *open_cpu_engine(1));
                                     }) == "(accepted)");
    }
    EXPECT_GT(accepted, 5);
    EXPECT_LT(accepted, 500);
}

TEST(Fuzz, AMangledNumberIsReadAsItIsWrittenBack) {
    Dice dice(7);
    int accepted = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const std::optional<TypedNumber> number = TypedNumber::parse(mutated("-3.5e1*pi/4", dice));
        if (!number) continue;
        ++accepted;
        EXPECT_EQ(value_of_checked(number->text()), number->value()) << number->text();
    }
    EXPECT_GT(accepted, 100);
}

// The only harmless damage lies after the last chunk.
TEST(Fuzz, ADamagedPngIsNeverMisread) {
    const std::string valid = encode_png(Image({5, 4}), "m1 = 2");
    const auto read = [](const std::string& bytes) {
        std::istringstream file(bytes);
        return refusal([&] { EXPECT_EQ(recipe_in_png(file), "m1 = 2"); });
    };
    EXPECT_EQ(read(valid), "(accepted)");
    EXPECT_EQ(read(valid + "more"), "(accepted)");
    Dice dice(4);
    for (int trial = 0; trial < 3000; ++trial) {
        const std::string bytes = mutated(valid, dice);
        EXPECT_EQ(read(bytes) == "(accepted)", bytes.starts_with(valid)) << "trial " << trial;
    }
}

}  // namespace
}  // namespace pendula::testing
