// Windows, shortcuts and tiles never change a value.
#include "host/check.hpp"
#include "host/survey.hpp"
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
    std::uint64_t run(const Job& job, const Source& source, std::span<double> values, const Control& control) override {
        EXPECT_LE(values.size(), size_);
        size_ += growth_;
        ++runs;
        return inner_->run(job, source, values, control);
    }

    int runs = 0;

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
        Field visits(size);
        std::ranges::fill(visits.cells, 0);
        render(plan, engine, whole(plan), 1, [&](const Tile& tile) {
            for (int row = 0; row < tile.rect.height; ++row) {
                for (int col = 0; col < tile.rect.width; ++col) ++visits.at(tile.rect.col + col, tile.rect.row + row);
            }
        });
        EXPECT_THAT(visits.cells, ::testing::Each(1));
        EXPECT_LE(engine.runs, 25);  // at the first size there could be thousands
    }
}

TEST(Render, ShortcutsChangeNothing) {
    Dice dice(2);
    const std::array maps{"size=33x17 span=360,360",
                          "size=12 damping=0.4",
                          "size=9 center=180,0 flip=inner",
                          "size=10x7 axes=theta2,omega1",
                          "size=7x8 axes=l1,theta1 theta2=180 flip=inner",
                          "size=8 measure=lyapunov",
                          "size=1x1"};
    for (const char* map : maps) {
        const std::string settings = dice.pendulum() + map + " t-max=4";
        ASSERT_TRUE(plan_of(settings).mirror.holds()) << settings;
        const Field plain = field_of(settings + " shortcuts=none");
        for (const char* shortcuts : {"all", "skip", "mirror"}) {
            EXPECT_TRUE(same_bits(plain, field_of(settings + " shortcuts=" + shortcuts))) << settings << shortcuts;
        }
    }
}

TEST(Render, MirrorIsOffWhereItDoesNotHold) {
    for (const char* settings : {"omega1=0.1", "center=1,0", "measure=divergence", "axes=theta1,m2 theta2=30"}) {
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
    EXPECT_EQ(field_of("size=4x2 center=140,20 span=40" + numerics).at(3, 0),
              value_of_start("theta1=155 theta2=25" + numerics));
    EXPECT_EQ(field_of("size=2x2 axes=omega2,m2:log span=8,4 theta1=150" + numerics).at(0, 0),
              value_of_start("theta1=150 omega2=-2 m2=10" + numerics));
}

TEST(Render, AReplayedPixelFlipsAtItsTime) {
    const Plan plan = plan_of("size=9 center=130,20 span=50 t-max=40");
    const Field field = render_field(plan, *open_cpu_engine());
    for (int index = 0; index < 9; ++index) {
        const TracePlan replay = plan_replay(plan, {index, 8 - index});
        const double flip = field.at(index, 8 - index);
        EXPECT_EQ(replay.value(), flip);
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
    EXPECT_EQ(stats.failed, std::ranges::count_if(field.cells, [](double value) { return std::isnan(value); }));
}

TEST(Accuracy, DefaultsAreCheap) {
    const Job job = plan_of("").job;
    EXPECT_EQ(job.precision, Precision::f32);
    EXPECT_EQ(job.schedule.dt, 0.005);
}

TEST(Accuracy, HardCasesGetF64) {
    for (const char* settings : {"m2=1000", "measure=divergence perturb=0.001", "measure=energy-error t-max=10000"}) {
        EXPECT_EQ(plan_of(settings).job.precision, Precision::f64) << settings;
    }
}

TEST(Accuracy, PanningKeepsTheNumerics) {
    EXPECT_EQ(plan_of("span=30 center=10,0").recipe.resolved, plan_of("span=30 center=170,-99").recipe.resolved);
}

TEST(Accuracy, CoarseSettingsAreObeyedWithAWarning) {
    const Plan plan = plan_of("m2=1000 dt=0.01 precision=f32");
    EXPECT_EQ(plan.job.schedule.dt, 0.01);
    EXPECT_EQ(plan.job.precision, Precision::f32);
    EXPECT_THAT(plan.warnings, ::testing::ElementsAre(HasSubstr("--precision f32"), HasSubstr("--dt 0.01")));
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

TEST(Survey, APosterGetsThePreviewsColours) {
    const auto engine = open_cpu_engine();
    EXPECT_EQ(survey_range(plan_of("size=100 t-max=3"), *engine), survey_range(plan_of("size=5000 t-max=3"), *engine));
}

}  // namespace
}  // namespace pendula::testing
