// Windows, shortcuts and tiles never change a value.
#include <thread>

#include "host/base/stopwatch.hpp"
#include "host/base/threads.hpp"
#include "host/files/map_files.hpp"
#include "host/tune/check.hpp"
#include "host/tune/survey.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

// An engine that asks for tiny tiles, or for ever larger ones.
class SmallBatches final : public Engine {
  public:
    explicit SmallBatches(std::uint32_t size, std::uint32_t growth = 0) : size_(size), growth_(growth) {}
    std::string backend() const override { return inner_->backend(); }
    std::string description() const override { return inner_->description(); }
    std::uint32_t batch_size() const override { return size_; }
    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) override {
        EXPECT_LE(source.size(), size_);
        size_ += growth_;
        ++runs;
        return inner_->run(job, source, results, control);
    }

    std::atomic<int> runs = 0;

  private:
    std::unique_ptr<Engine> inner_ = open_cpu_engine(1);
    std::uint32_t size_, growth_;
};

TEST(Render, TilingChangesNothing) {
    for (const char* settings : {"size=33x17 t-max=2", "size=13x6 t-max=2 axes=theta1,m2 span=360,1", "size=1x1"}) {
        for (const std::uint32_t batch : {7U, 100U}) {
            SmallBatches engine(batch);
            EXPECT_TRUE(same_bits(field_of(settings), field_of(settings, engine))) << settings << ", " << batch;
        }
    }
}

TEST(Render, TilesFollowAGrowingEngineAndCoverEachPixelOnce) {
    Dice dice(5);
    for (int trial = 0; trial < 100; ++trial) {
        const Size size{1 + dice.below(70), 1 + dice.below(70)};
        const Plan plan = plan_of(fmt::format("size={}x{} center=9,9 t-max=0.01", size.width, size.height));
        SmallBatches engine(1 + dice.below(100), 500);
        Grid<int> visits(size);
        render(plan, engine, whole(plan), 1, [&](const Tile& tile) {
            for (int row = 0; row < tile.rect.height; ++row) {
                for (int col = 0; col < tile.rect.width; ++col) ++visits.at(tile.rect.col + col, tile.rect.row + row);
            }
        });
        EXPECT_THAT(visits.cells, ::testing::Each(1));
        EXPECT_LE(engine.runs, 25);  // at the first size there could be thousands
    }
}

TEST(Render, TheEngineGoesOnWhileTheSinkIsBusy) {
    if (worker_threads() == 1) GTEST_SKIP() << "one thread takes the stages in turn";
    SmallBatches engine(10);
    const Plan plan = plan_of("size=10x2 center=9,9 t-max=0.01");
    render(plan, engine, whole(plan), 1, [&](const Tile&) {
        for (const Stopwatch waited; engine.runs < 2 && waited.seconds() < 20;) std::this_thread::yield();
        EXPECT_EQ(engine.runs, 2);
    });
}

TEST(Render, ASinksFailureEndsTheRender) {
    SmallBatches engine(10);
    const Plan plan = plan_of("size=10x50 center=9,9 t-max=0.01");
    EXPECT_THROW(render(plan, engine, whole(plan), 1, [](const Tile&) { throw std::range_error("full"); }),
                 std::range_error);
    EXPECT_LE(engine.runs, 2);
}

void expect_same_under_shortcuts(const std::string& settings) {
    EXPECT_EQ(plan_of(settings).mirror.holds(), recipe_of(settings).measure().has_mirror) << settings;
    const Field plain = field_of(settings + " shortcuts=none");
    for (const char* shortcuts : {"all", "skip", "mirror"})
        EXPECT_TRUE(same_bits(plain, field_of(settings + " shortcuts=" + shortcuts))) << settings << ", " << shortcuts;
}

TEST(Render, ShortcutsChangeNothing) {
    for (const std::string& kind : every_kind_of_map()) expect_same_under_shortcuts(kind + "size=13x9 t-max=4");
    Dice dice(2);
    for (const char* map :
         {"size=33x17 span=360,360", "size=9 center=180,0 flip=inner", "size=10x7 axes=theta2,omega1",
          "size=7x8 axes=l1,theta1 theta2=180 flip=inner", "size=8 measure=lyapunov tangent=all", "size=1x1"})
        expect_same_under_shortcuts(dice.pendulum() + map + " t-max=4");
    expect_same_under_shortcuts("model=spherical measure=lyapunov tangent=phi2 phi1=30 size=8 t-max=4");
}

TEST(Render, MirrorIsOffWhereItDoesNotHold) {
    for (const char* settings :
         {"omega1=0.1", "center=1,0", "measure=divergence", "axes=theta1,m2 theta2=30",
          "model=spherical measure=lyapunov phi1=30", "model=spherical measure=lyapunov axes=theta1,phi2"}) {
        EXPECT_FALSE(plan_of(settings).mirror.holds()) << settings;
    }
}

TEST(Render, WholeTurnsChangeNothing) {
    const Field field = field_of("size=12 t-max=20 span=50 center=100.1,52");
    EXPECT_TRUE(same_bits(field, field_of("size=12 t-max=20 span=50 center=460.1,-308")));
    EXPECT_TRUE(same_bits(field, field_of("size=12 t-max=20 span=50 center=360000000100.1,52")));
}

TEST(Render, APixelIsThePendulumAtItsCentre) {
    const std::string numerics = " t-max=5 dt=0.005 precision=f64";
    EXPECT_EQ(field_of("size=4x2 center=140,20 span=40" + numerics).value(3),
              value_of_start("theta1=155 theta2=25" + numerics));
    EXPECT_EQ(field_of("size=2x2 axes=omega2,m2:log span=8,4 theta1=150" + numerics).value(0),
              value_of_start("theta1=150 omega2=-2 m2=10" + numerics));
}

TEST(Render, AReplayedPixelFlipsAtItsTime) {
    const Plan plan = plan_of("size=9 center=130,20 span=50 t-max=40");
    const Field field = render_field(plan, *open_cpu_engine());
    for (int index = 0; index < 9; ++index) {
        const TracePlan replay = plan_replay(plan, {index, 8 - index});
        const double flip = field.at(index, 8 - index).values[0];
        EXPECT_EQ(replay.outcome(), field.at(index, 8 - index));
        if (std::isinf(flip)) continue;
        const auto trajectory = replay.trajectory();
        trajectory->at(39.9);  // looking elsewhere first must not matter
        EXPECT_NEAR(widest_angle(trajectory->at(flip)), 3.14159, 1e-4);
    }
}

TEST(Render, FailedPixelsAreCounted) {
    const Plan plan = plan_of("size=16 dt=0.5 measure=lyapunov");
    const Field field = render_field(plan, *open_cpu_engine());
    const RenderStats stats = render(plan, *open_cpu_engine(), whole(plan), 1, [](const Tile&) {});
    EXPECT_GT(stats.failed, 0);
    EXPECT_EQ(stats.failed, std::ranges::count_if(values_of(field), [](double value) { return std::isnan(value); }));
}

TEST(Render, WhatLiesOutsideTheMapIsRefused) {
    const Plan plan = plan_of("size=4 t-max=1");
    const auto engine = open_cpu_engine();
    for (const Rect region : {Rect{}, Rect{1, 1, 2, 0}, Rect{3, 0, 2, 1}, Rect{-1, 0, 2, 1}})
        EXPECT_THROW(render(plan, *engine, region, 1, [](const Tile&) {}), std::invalid_argument);
    EXPECT_THROW(render(plan, *engine, whole(plan), 0, [](const Tile&) {}), std::invalid_argument);
    EXPECT_THROW(render_pixels(plan, *engine, {{4, 0}}), std::invalid_argument);
}

TEST(MapFiles, WritesOnce) {
    const std::filesystem::path path = ::testing::TempDir() + fmt::format("pendula-{}.npy", getpid());
    MapFiles files(plan_of("size=4 t-max=1"), {path});
    files.write(*open_cpu_engine());
    EXPECT_THROW(files.write(*open_cpu_engine()), std::logic_error);
    EXPECT_EQ(file_size(path), 128 + 16 * sizeof(float));
    std::filesystem::remove(path);
}

TEST(Accuracy, CoarseSettingsAreObeyedWithAWarning) {
    const Plan plan = plan_of("m2=1000 dt=0.01 precision=f32");
    EXPECT_EQ(plan.job.schedule.dt, 0.01);
    EXPECT_EQ(plan.job.precision, Precision::f32);
    EXPECT_THAT(plan.warnings,
                ::testing::ElementsAre(HasSubstr(message("@precision f32")), HasSubstr(message("@dt 0.01"))));
}

TEST(Accuracy, CheckTellsGoodStepsFromBad) {
    const auto check = [](std::string_view settings) { return check_map(plan_of(settings), *open_cpu_engine()); };
    const CheckReport good = check("measure=lyapunov size=8 t-max=2");
    EXPECT_EQ(good.agreeing, 1);
    EXPECT_EQ(good.horizon, 2);
    const CheckReport bad = check("measure=lyapunov size=8 t-max=4 dt=0.05");
    EXPECT_LT(bad.agreeing, 0.9);
    EXPECT_LT(bad.horizon, 4);
}

// Against the quantiles of a map that shares no pendulum with the survey.
TEST(Survey, TheColoursSpanNearlyAllOfAMap) {
    const auto engine = open_cpu_engine();
    for (const char* settings : {"center=130,20 span=90 t-max=3", "measure=lyapunov center=120,130 span=70 t-max=2"}) {
        const ValueRange range = survey_range(plan_of(fmt::format("size=5000 {}", settings)), *engine);
        std::vector<double> values = values_of(field_of(fmt::format("size=70 {}", settings)));
        std::erase_if(values, [](double value) { return std::isinf(value); });
        std::ranges::sort(values);
        const auto quantile = [&](double share) {
            return values[std::lround(share * static_cast<double>(values.size() - 1))];
        };
        EXPECT_LT(range.low, quantile(0.015)) << settings;
        EXPECT_GT(range.high, quantile(0.985)) << settings;
        EXPECT_LT(range.high, 1.1 * values.back()) << settings;
        EXPECT_TRUE(range.low == 0 || range.low > 0.9 * values.front()) << settings;
    }
}

}  // namespace
}  // namespace pendula::testing
