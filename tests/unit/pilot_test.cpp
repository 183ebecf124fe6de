// The choice of step, precision and prefix by experiment.
#include <numeric>

#include "host/base/threads.hpp"
#include "host/recipe/toml.hpp"
#include "host/tune/list_plan.hpp"
#include "tests/support/promise.hpp"

namespace pendula::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

PilotReport report_of(const Plan& plan) {
    return plan.recipe.resolved->pilot.value();
}

TEST(Pilot, DefaultsAreCheap) {
    for (const char* settings : {"", "measure=lyapunov"}) {
        const Job job = plan_of(settings).job;
        EXPECT_EQ(job.precision, Precision::f32);
        EXPECT_GE(job.schedule.dt, 0.014);
    }
}

TEST(Pilot, LetsWeakStartsStretchTheirStepsOnlyWhereThatIsItsToChoose) {
    const auto steps_of = [](const std::string& settings) {
        const Plan plan = plan_of(settings + " size=100");
        return static_cast<double>(render(plan, *open_cpu_engine(), whole(plan), 1, [](const Tile&) {}).steps);
    };
    EXPECT_LT(steps_of(""), steps_of("dt=0.0141") / 1.3);
    for (const char* settings :
         {"dt=0.014", "measure=energy-error", "center=130,20 span=0.1 t-max=10", "axes=theta1,g:log omega1=5 t-max=5"})
        EXPECT_EQ(plan_of(settings).job.stretch, Stretch{}) << settings;
}

// `tools/bench promise` judges three hundred.
TEST(Pilot, RandomMapsKeepThePromise) {
    for (const int seed : {1, 2, 3, 5, 6, 7, 9, 10}) {
        const std::string settings = random_map(seed) + " size=20";
        const Judgement judgement = judge(plan_of(settings));
        EXPECT_GT(judgement.steady, 100) << settings;
        EXPECT_GE(judgement.share(), 0.98) << settings;
    }
}

TEST(Pilot, TheJudgeFailsACoarseStep) {
    EXPECT_LT(judge(plan_of("size=20 t-max=20 dt=0.08")).share(), 0.98);
}

TEST(Pilot, TakesF64WhereF32WouldDecideTheValues) {
    for (const char* settings : {"measure=divergence perturb=1e-6", "measure=state t-max=1 span=1e-6 center=50,0"})
        EXPECT_EQ(plan_of(settings).job.precision, Precision::f64) << settings;
}

TEST(Pilot, HoldsTheEnergyOfEveryStartForTheWholeRun) {
    for (const char* pendulum : {"", "m2=5 l2=0.5", "model=compound m2=0.3", "axes=omega1,omega2", "model=spring"}) {
        const Plan plan = plan_of(fmt::format("t-max=100 {}", pendulum));
        Plan errors = plan_of(fmt::format("measure=energy-error size=40 t-max=100 dt={} precision={} {}",
                                          plan.job.schedule.dt, precision_name(plan.job.precision), pendulum));
        errors.job.stretch = plan.job.stretch;
        const std::vector drifts = values_of(render_field(errors, *open_cpu_engine()));
        const ModelScales scales = plan.requirements().scales;
        EXPECT_LT(std::ranges::max(drifts) * scales.potential_range / scales.energy, 0.01) << pendulum;
    }
    EXPECT_LT(std::ranges::max(values_of(field_of("measure=energy-error model=compound size=200"))), 1e-3);
}

// Chaotic values differ one by one, so these are held to about four standard errors of a difference.
TEST(Pilot, StatisticsAreThoseOfAFinerStep) {
    const auto mean_of = [](const std::vector<double>& values, const auto& statistic) {
        return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{}, statistic) /
               static_cast<double>(values.size());
    };
    const std::string window = "center=100,48 span=96 size=100", fine = " dt=0.0035 precision=f64";
    const std::vector ours = values_of(field_of(window)), finer = values_of(field_of(window + fine));
    for (const double time : {10, 30, 100}) {
        const auto outlasts = [=](double value) { return value > time ? 1.0 : 0.0; };
        EXPECT_NEAR(mean_of(ours, outlasts), mean_of(finer, outlasts), 0.012) << time;
    }
    EXPECT_NEAR(mean_of(values_of(field_of("measure=lyapunov size=64")), std::identity{}),
                mean_of(values_of(field_of("measure=lyapunov size=64" + fine)), std::identity{}), 0.012);
}

// Here the starts that can flip have at most 1.5 % of the energy to spare. Left to drift, 5 in 100 more stay unflipped.
TEST(Pilot, TheUnflippedShareIsRightJustAboveTheBarrier) {
    const auto unflipped_share = [](const char* numerics) {
        const Field field = field_of(fmt::format("flip=inner size=200 center=180,0 span=40 {}", numerics));
        const auto count_of = [&](Status status) {
            return static_cast<double>(std::ranges::count(field.statuses(), status));
        };
        return count_of(Status::not_by_t_max) / (count_of(Status::not_by_t_max) + count_of(Status::ok));
    };
    EXPECT_NEAR(unflipped_share(""), unflipped_share("dt=0.0035 precision=f64"), 0.015);
}

TEST(Pilot, ThePlanIsTheSameAtAnySizeAndOnAnyThreads) {
    const Plan plan = plan_of("center=130,20 span=47 size=500");
    const int limit = thread_limit.exchange(1);
    const Plan other = plan_of("center=130,20 span=47 size=3000");
    thread_limit = limit;
    EXPECT_EQ(plan.numerics(), other.numerics());
    EXPECT_EQ(report_of(plan), report_of(other));
}

TEST(Pilot, ItsReportIsStoredAndTellsWhatAWholeMapShows) {
    const Plan plan = plan_of("measure=lyapunov size=30");
    EXPECT_NEAR(report_of(plan).steady, judge(plan).steady / 900.0, 0.04);
    EXPECT_GT(report_of(plan).horizon, 3);
    EXPECT_LT(report_of(plan).horizon, 10);
    EXPECT_EQ(report_of(make_plan(from_toml(to_toml(plan.recipe)))), report_of(plan));
}

// In the first few starts flip, and those late; in the second the pilot can afford few starts.
TEST(Pilot, FlipsBeforeTheHorizonAreRight) {
    for (const std::string settings : {"span=152 size=128", "size=32 t-max=3000", "size=64"}) {
        const Plan plan = plan_of(settings);
        const double horizon = report_of(plan).horizon;
        EXPECT_LT(horizon, 30) << settings;
        const std::vector ours = values_of(render_field(plan, *open_cpu_engine()));
        const std::vector truth = values_of(field_of(settings + " t-max=30 dt=0.001 precision=f64"));
        int early = 0, right = 0;
        for (const auto& [value, wanted] : std::views::zip(ours, truth)) {
            early += value <= horizon ? 1 : 0;
            right += value <= horizon && std::fabs(value - wanted) < 0.01 * wanted ? 1 : 0;
        }
        EXPECT_GE(right, 0.9 * early) << settings;
    }
}

TEST(Pilot, AGivenStepIsWarnedOfOnlyIfItFails) {
    EXPECT_THAT(plan_of("dt=0.014").warnings, IsEmpty());
    EXPECT_THAT(plan_of("dt=0.02 size=4 t-max=1e5").warnings, ElementsAre(HasSubstr("too long to try it")));
    EXPECT_THAT(plan_of("measure=lyapunov center=120,130 span=70 t-max=5 dt=0.028").warnings,
                ::testing::Contains(HasSubstr("is too coarse: only")));
    EXPECT_THAT(plan_of("measure=energy-error dt=0.03").warnings, ElementsAre(HasSubstr("the energy drifts too far")));
}

// Many of its chaotic starts are steady only by chance, since all their neighbours happen to outlast t_max too.
TEST(Pilot, SaysWhatWouldKeepAPromiseThatItCannot) {
    const std::string window = "m2=9.33 l2=1.07 g=17 center=127.40837916666,-52.6933875 span=0.00789 size=16";
    const Plan plan = plan_of(window + " t-max=33");
    const double horizon = report_of(plan).horizon;
    ASSERT_LT(report_of(plan).right, 0.98);
    EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr(message("@t-max {:g} would", horizon))));
    EXPECT_GE(judge(plan_of(fmt::format("{} t-max={}", window, horizon))).share(), 0.98);
}

TEST(Pilot, ALargeTableGetsAMapsStepAndSuitsItsHardestRow) {
    const auto plan_with = [](double last_rate) {
        const Settings settings = settings_of(recipe_of("t-max=30"));
        std::vector<StartColumn> columns;
        for (const char* name : {"theta1", "theta2", "omega1"})
            columns.push_back(find_column(name, *settings.model).value());
        std::vector<double> rows;
        Dice dice(1);
        for (int row = 0; row < 20000; ++row)
            rows.append_range(std::array{dice.between(-180, 180), dice.between(-180, 180), 0.0});
        rows.back() = last_rate;
        StartList list(settings, columns);
        list.survey(rows);
        return plan_list(list);
    };
    const ListPlan calm = plan_with(0);
    EXPECT_GE(calm.job.schedule.dt, 0.01);
    EXPECT_NEAR(calm.pilot.value().steady, report_of(plan_of("t-max=30")).steady, 0.08);
    EXPECT_LT(plan_with(100).job.schedule.dt, calm.job.schedule.dt / 3);
}

}  // namespace
}  // namespace pendula::testing
