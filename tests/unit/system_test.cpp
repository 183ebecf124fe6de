// Systems' files: their mistakes, what is derived from them, and their maps.
#include <gtest/gtest.h>

#include <numbers>

#include "host/plan/motion_survey.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/toml.hpp"
#include "host/system/proofs.hpp"
#include "kernels/graph/derivative.hpp"
#include "kernels/typed/kernel.hpp"
#include "kernels/typed/ptx_kernels.hpp"
#include "tests/support/formulas.hpp"

namespace pendula::testing {
namespace {

const std::string typed_double = R"toml(variables = ["theta1", "theta2", "omega1", "omega2"]
angles = ["theta1", "theta2"]
lagrangian = "(dot(x1)^2 + dot(y1)^2)/2 + m2*(dot(x2)^2 + dot(y2)^2)/2 - 9.81*(y1 + m2*y2)"
dissipation = "friction1*omega1^2/2 + friction2*(omega2 - omega1)^2/2"
parameters = { m2 = 1, friction1 = 0, friction2 = 0 }
let = { x1 = "sin(theta1)", y1 = "-cos(theta1)", x2 = "x1 + sin(theta2)", y2 = "y1 - cos(theta2)" }
)toml";

std::string pendulum_with(std::string_view acceleration, std::string_view more = "") {
    return fmt::format("variables = ['a', 'w']\nangles = ['a']\n[equations]\na = 'w'\nw = '{}'\n{}", acceleration,
                       more);
}

std::string mistake_in(const std::string& text) {
    return refusal([&] { const System system("s.toml", text); });
}

TEST(Systems, AMistakeGetsItsPlaceACaretAndARemedy) {
    EXPECT_EQ(mistake_in(pendulum_with("-sin(a) − θ·frction*w", "[parameters]\nθ = 1\nfriction = 1")),
              "'s.toml', line 5, column 18: the name 'frction' is unknown; did you mean friction?\n"
              "    w = '-sin(a) - θ·frction*w'\n"
              "                     ^");
    for (const auto& [text, wanted] : std::initializer_list<std::pair<std::string, const char*>>{
             {pendulum_with("2w"), "line 5, column 7: a * is missing"},
             {pendulum_with("aw"), "did you mean a*w?"},
             {pendulum_with("sin a"), "sin needs brackets"},
             {pendulum_with("arcsin(a)"), "did you mean asin?"},
             {pendulum_with("(a + w"), "column 6: this bracket is never closed"},
             {pendulum_with("a +"), "column 9: the formula ends"},
             {pendulum_with("1,5*a"), "decimals take a point"},
             {pendulum_with("a/(2 - 2)"), "divides by zero"},
             {pendulum_with("sqrt(-1)"), "no finite value"},
             {pendulum_with("atan2(a)"), "takes 2 arguments"},
             {pendulum_with("p", "[let]\np = 'q + 1'\nq = '2*p'"),
              "line 8, column 8: p is defined by itself: p → q → p"},
             {pendulum_with("dot(w)"), "dot(w) is defined by itself"},
             {pendulum_with("0", "[let]\nunused = 'b'"), "line 7, column 11: the name 'b' is unknown"},
             {pendulum_with("0", "[parameters]\nw = 1"), "w is already declared, in line 1"},
             {pendulum_with("0", "[parameters]\nt = 1"), "t is the time"},
             {pendulum_with("0", "[paramters]"), "did you mean parameters?"},
             {pendulum_with("0", "[start]\nww = 1"), "did you mean w?"},
             {pendulum_with("0", "[draw]\nrods = [['a', 'b']]"), "no point 'a'"},
             {pendulum_with(std::string(300, '(') + "a"), "nested more than 200 deep"},
             {"variables = ['x', 'v']\n[equations]\nx = 'v'", "line 2, column 2: v has no equation"},
             {"variables = ['x', 'v']\n[equations]\nx = v*2", "formulas and names go in quotes"},
             {"variables = ['x', 'v']\nlagrangian = \"\"\"\nv^2/2\n  - k*x\"\"\"", "line 4, column 5: the name 'k'"},
             {"variables = ['x', 'v']\n[parameters]\nlagrangian = 'v^2'", "must stand above the first [heading]"},
             {"variables = ['x', 'v', 'y', 'u']\nlagrangian = 'v^2 + u^2'",
              "singular, since there is no kinetic energy in y"},
             {"variables = ['x', 'v', 'y', 'u']\nlagrangian = 'v^2 + u^2 - x^2 - y^2'",
              "must list all coordinates first"},
             {"variables = ['x', 'v']\nlagrangian = 'dot(v)^2'", "this has the rate v"},
             {std::string(200000, '#'), "longer than a system may be"}})
        EXPECT_THAT(mistake_in(text), HasSubstr(wanted));
}

TEST(Systems, ASingularStartIsNamed) {
    const std::string polar = "variables = ['r', 'a', 'v', 'w']\nlagrangian = '(v^2 + r^2*w^2)/2'";
    EXPECT_THAT(refusal([&] { plan_trace(typed_recipe(polar, "")); }),
                HasSubstr("line 2, column 1: the mass matrix is singular at the start, where a has"));
    EXPECT_NEAR(plan_trace(typed_recipe(polar, "r=1 w=1")).trajectory()->at(1).variables[0], std::numbers::sqrt2, 1e-9);
}

TEST(Systems, AreTakenUpToTheLimitsAndRefusedPastThem) {
    const auto ring = [](int variables, int parameters) {
        std::string names, equations, values;
        for (int i = 0; i < variables; ++i) {
            names += fmt::format("'x{}', ", i);
            equations +=
                fmt::format("x{} = 'p{}*(x{} - x{}) + p{}'\n", i, i, (i + 1) % variables, i, parameters - 1 - i);
        }
        for (int i = 0; i < parameters; ++i) values += fmt::format("p{} = 1\n", i);
        return fmt::format("variables = [{}]\n[equations]\n{}[parameters]\n{}", names, equations, values);
    };
    const Field ends = render_field(make_plan(typed_recipe(ring(32, 64), "measure=state axes=x0,p63 size=2 t-max=1")),
                                    *open_cpu_engine());
    EXPECT_EQ(ends.format().channels, 32);
    EXPECT_NEAR(ends.value(0, 16), 1, 1e-4);  // too far round the ring to have heard of x0
    EXPECT_THAT(mistake_in(ring(33, 64)), HasSubstr("at most 32 variables"));
    EXPECT_THAT(mistake_in(ring(32, 65)), HasSubstr("at most 64 parameters"));

    // Each derivative multiplies the size, and each square the number of products.
    std::string derivatives = "[let]\nd0 = 'exp(sin(a*w))/(1 + w^2)'\n", squares = "[let]\ns0 = 'a + w + sin(a) + t'\n";
    for (int i = 1; i <= 400; ++i) derivatives += fmt::format("d{} = 'dot(d{})'\n", i, i - 1);
    for (int i = 1; i <= 30; ++i) {
        squares += fmt::format("s{} = '(1 + s{})^2'\n", i, i - 1);
    }
    EXPECT_THAT(mistake_in(pendulum_with("sin(a*w)", derivatives)), HasSubstr("more than a million operations"));
    EXPECT_LT(System("s", pendulum_with("s30", squares)).formulas.slopes.cost(), 100);
}

TEST(Systems, HaveOnlyTheShortcutsThatTheirFormulasProve) {
    const auto model_of = [](const std::string& text, const char* settings = "") {
        return pendulum_of(typed_recipe(text, settings)).model;
    };
    EXPECT_TRUE(model_of(typed_double)->has_mirror && model_of(typed_double)->has_barrier());
    EXPECT_FALSE(model_of(typed_double, "friction2=0.1")->has_barrier());
    EXPECT_FALSE(model_of(typed_double, "axes=theta1,friction2")->keeps_energy);

    EXPECT_TRUE(model_of(pendulum_with("-sin(a)*cos(t) - w*abs(w)"))->has_mirror);
    for (const char* lopsided : {"cos(t) - sin(a)", "0.1 - sin(a)", "-sin(a + 1)", "-w^2", "max(a, 0)"})
        EXPECT_FALSE(model_of(pendulum_with(lopsided))->has_mirror) << lopsided;

    for (const char* periodic : {"tan(2*a - t)", "sin(a + w + sin(a))", "sin(a/2)*cos(a/2)", "sign(sin(a))"})
        EXPECT_TRUE(model_of(pendulum_with(periodic))->variables[0].is_cyclic) << periodic;
    for (const char* wound : {"-a", "sin(a/2)", "sin(a*w)", "sin(a + sign(a))", "sin(a*t)"})
        EXPECT_FALSE(model_of(pendulum_with(wound))->variables[0].is_cyclic) << wound;

    EXPECT_FALSE(
        model_of("variables = ['a', 'w']\nangles = ['a']\nlagrangian = 'w^2/2 + sign(1 - t)*cos(a)'")->keeps_energy);

    const MeasureEntry& lyapunov = *find_named(measures(), "lyapunov");
    EXPECT_FALSE(model_of(pendulum_with("-sign(a)"))->offers(lyapunov));
    EXPECT_TRUE(model_of(pendulum_with("sign(sin(t)) - a - w^2*sign(w)"))->offers(lyapunov));

    for (const char* jumping : {"atan2(w, a)", "atan2(w, -1)", "sign(w)"})
        EXPECT_TRUE(may_jump(model_of(pendulum_with(jumping))->equations->slopes)) << jumping;
    for (const char* smooth : {"atan(w)", "asin(w)", "acos(w)"})
        EXPECT_FALSE(may_jump(model_of(pendulum_with(smooth))->equations->slopes)) << smooth;

    // A constant torque keeps an energy, which has no least value.
    EXPECT_FALSE(
        model_of("variables = ['a', 'w']\nangles = ['a']\nlagrangian = 'w^2/2 + cos(a) + 0.3*a'")->has_barrier());
}

TEST(Systems, ATangentsOwnSlopesAreCheaperAndChangeAlike) {
    const System system("s.toml", R"toml(variables = ["a", "b", "c", "u", "v", "w"]
lagrangian = "-sqrt(9 - u^2 - (v + a*w)^2 - w^2) + cos(a - b*t)*u*v/9 + sin(c)*u*w/9 - a*b*c"
dissipation = "(u - w)^4"
forces.b = "sin(t + c)"
)toml");
    const Graph graph;
    const auto changes_of = [](const Tape& slopes) {
        return Tape(changes(slopes.terms(), [](Term input) { return input * input; }));
    };
    const Tape usual = changes_of(system.formulas.slopes), own = changes_of(system.formulas.tangent_slopes);
    EXPECT_LT(own.cost(), usual.cost());

    const auto anywhere = [](Term input) { return Term(0.3 + 0.02 * static_cast<double>(input.node().index)); };
    for (const auto [got, expected] : std::views::zip(own.terms(anywhere), usual.terms(anywhere)))
        EXPECT_LT(to_double(abs(*got.constant() / *expected.constant() - 1)), 1e-25);
}

TEST(Systems, MutatedFilesAreRefusedOrCompiledAndRun) {
    Dice dice(21);
    const std::array<std::string, 10> pieces{"^", "(", ")", "*t", "/0", "^1e9", "dot(", "²", "^-0.5", "*1e200"};
    int compiled = 0;
    for (int round = 0; round < 1200; ++round) {
        std::string text(shipped_systems()[round % shipped_systems().size()].text);
        round % 2 == 0 ? void(text = mutated(text, dice))
                       : void(text.insert(dice.below(text.size()), dice.among(pieces)));
        try {
            const System system("s.toml", text);
            if (round % 3 != 0) continue;
            const Job job{.measure = find_named(measures(), round % 2 == 0 ? "state" : "lyapunov")->index,
                          .schedule = {0.1, 0.05, 2}};
            const Equations equations(system.formulas);
            EXPECT_FALSE(ptx_kernels(*equations.kernel_for(job)).empty());

            Job on_it = job;
            on_it.typed = &equations;
            Source source;
            source.base.slots.fill(0.7);
            Results generated, interpreted;
            open_cpu_engine(1)->run(on_it, source, generated, {});
            open_cpu_engine(1, cpu_targets().back())->run(on_it, source, interpreted, {});
            EXPECT_EQ(generated, interpreted) << text;
            ++compiled;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr("'s.toml', line ")) << text;
        }
    }
    EXPECT_GT(compiled, 50);
}

TEST(Systems, ARecipeHoldsOneWhole) {
    const std::string text =
        "# '' \"\"\" \\ é\nvariables = ['θ', 'size']\nangles = ['θ']\nparameters = { L = 2, l = 3, t_max = 4, g = -1 "
        "}\n"
        "equations = { θ = 'size*L', size = 'g*l*t_max*sin(θ)' }\n";
    Recipe recipe = typed_recipe(text, "size=8 t-max=2 L=5 axes=size,l channel=size measure=state");
    recipe.set_quantity("θ", "30");
    const Plan plan = make_plan(recipe);
    const Recipe read = from_toml(to_toml(plan.recipe));
    EXPECT_EQ(read.model().system->source.text, text);
    EXPECT_EQ(identity_of(read), identity_of(recipe));
    EXPECT_TRUE(resolved_of(read).has_whole_plan());
    EXPECT_EQ(read.text("L") + read.text("t_max") + read.text("t-max"), "542");
    EXPECT_THAT(refusal([] { from_toml(join(std::vector<std::string>(200000, "1"), ".") + " = 1"); }),
                HasSubstr("dots"));
    EXPECT_THAT(refusal([] { from_toml("model = 's.toml'"); }), HasSubstr("a recipe names no files"));
}

// Values that are near in 98 % of the pixels, of which some are chaotic.
void expect_alike(const Field& typed, const Field& built_in, double tolerance) {
    int near = 0;
    for (std::size_t i = 0; i < typed.count(); ++i) {
        const double gap = std::fabs(typed.value(i) - built_in.value(i));
        near += typed.value(i) == built_in.value(i) || gap <= tolerance ? 1 : 0;
    }
    EXPECT_GE(near, 0.98 * static_cast<double>(typed.count()));
}

Field typed_field(const std::string& system, std::string_view settings) {
    return render_field(make_plan(typed_recipe(system, settings)), *open_cpu_engine());
}

TEST(TypedMaps, OfTheDoublePendulumAreTheBuiltInOnes) {
    for (const char* own :
         {"measure=flip", "measure=flip friction1=0.3 friction2=0.1",
          "measure=flip axes=theta1,m2 center=0,2 span=360,3", "measure=lyapunov tangent=theta1 transient=1.2345",
          "measure=lyapunov tangent=all", "measure=divergence perturb=2", "measure=state"}) {
        const std::string settings = fmt::format("size=16 t-max=3.0012 dt=0.002 precision=f64 {}", own);
        SCOPED_TRACE(settings);
        expect_alike(typed_field(typed_double, settings), field_of(settings), 1e-4);
    }
}

TEST(TypedMaps, ZoomAsDeepAsTheBuiltInOnes) {
    const char* settings = "size=8 t-max=150 center=103.53904915258972561087,56.70743845944226968454 span=1e-18";
    const Field built_in = field_of(settings);
    EXPECT_GT(std::ranges::max(values_of(built_in)) - std::ranges::min(values_of(built_in)), 1);
    const Field typed = typed_field(typed_double, settings);
    const auto is_near = [](const auto& pair) {
        return std::get<0>(pair) == std::get<1>(pair) || std::fabs(std::get<0>(pair) - std::get<1>(pair)) < 0.1;
    };
    EXPECT_GE(std::ranges::count_if(std::views::zip(values_of(typed), values_of(built_in)), is_near), 52);
    EXPECT_THAT(refusal([] { typed_field(pendulum_with("-sin(a) - w*abs(w)"), "center=1,1 span=1e-14,1e-14"); }),
                HasSubstr("without abs, sign"));
}

TEST(TypedMaps, ShortcutsChangeNoBit) {
    for (const char* settings : {"model=triple t-max=3", "model=triple t-max=2 measure=state", "model=cart t-max=3",
                                 "model=elastic t-max=2 tangent=r"}) {
        const Plan plan = plan_of(fmt::format("size=13x12 dt=0.01 {}", settings));
        EXPECT_TRUE(plan.mirror.holds()) << settings;
        EXPECT_TRUE(same_bits(render_field(plan, *open_cpu_engine()),
                              field_of(fmt::format("size=13x12 dt=0.01 shortcuts=none {}", settings))))
            << settings;
    }
}

TEST(TypedMaps, APixelReplaysItsOwnTrajectory) {
    for (const char* system : {"triple", "kapitza", "lorenz"}) {
        const Plan plan =
            plan_of(fmt::format("model={} measure=state size=5 t-max=30.001 dt=0.01 precision=f32", system));
        const double mapped = render_field(plan, *open_cpu_engine()).at(1, 3).values[0];
        const double replayed = plan_replay(plan, {1, 3}).trajectory()->at(30.001).variables[0];
        EXPECT_NEAR(plan.shown_channel().distance(mapped, replayed), 0, 1e-6) << system;
    }
}

TEST(TypedMaps, AnEventIsARiseThroughZeroAndAnAngleThatWindsUpIsNotReduced) {
    const std::string spring = pendulum_with("-a", "[events]\nup = 'a'\nlate = 't - 5'");
    const auto at = [&](const char* settings) {
        return typed_field(spring, fmt::format("size=1 span=1,1 t-max=10 {}", settings)).value(0);
    };
    EXPECT_NEAR(at("center=400,0"), 1.5 * std::numbers::pi, 1e-2);
    EXPECT_NEAR(at("center=-400,0"), 0.5 * std::numbers::pi, 1e-2);
    EXPECT_NEAR(at("center=-400,0 event=late"), 5, 1e-4);
    EXPECT_NEAR(at("center=400,0 measure=state"), 400 / degrees_per_radian * std::cos(10), 0.02);
}

TEST(TypedMaps, AFormulaThatLosesItsValueIsNoEvent) {
    for (const char* event : {"sqrt(a) - 5", "-5 - sqrt(a)", "log(a) - 5"}) {
        const std::string sliding = pendulum_with("0", fmt::format("[events]\nnever = '{}'", event));
        EXPECT_EQ(typed_field(sliding, "size=1 span=1,1 center=60,-1 t-max=3").status(0), Status::not_by_t_max)
            << event;
    }
}

TEST(TypedMaps, KeepTheDigitsOfADifferenceOfParameters) {
    const std::string system =
        "variables = ['x', 'v']\nparameters = { a = 1000.1, b = 999.1 }\nlagrangian = '((v*sin(x))^2 + (v*cos(x))^2 - "
        "(a - b)^6*x^2)/2'";
    EXPECT_NEAR(typed_field(system, "measure=state size=1 center=1,0 span=1,1 t-max=1").value(0), std::cos(1), 1e-3);
}

TEST(TypedMaps, KeepTheDigitsOfAMotionFarFromTheOrigin) {
    const auto rate_around = [](const std::string& place, int start) {
        const std::string system = fmt::format(
            "variables = ['x', 'v']\nparameters.c = 1e5\nlet.d = 'x - {}'\nlagrangian = 'v^2/2 - d^4/4 - d^3/3 - "
            "d^2/2'",
            place);
        return typed_field(system, fmt::format("measure=state size=1 center={},0 span=1,1 t-max=5", start)).value(0, 1);
    };
    for (const char* place : {"1e5", "c"}) EXPECT_NEAR(rate_around(place, 100'001), rate_around("0", 1), 0.02) << place;
}

// Their starts seem unsteady under a step that suits the rest of the motion.
TEST(TypedMaps, ResolveAWallThatOnlySomeStartsMeet) {
    for (const char* force : {"x - 1 + abs(x - 1)", "x - 1 + sqrt((x - 1)^2)", "(x - 1)*(1 + sign(x - 1))"}) {
        const std::string system =
            fmt::format("variables = ['x', 'v']\nequations = {{ x = 'v', v = '-1e4*({})' }}", force);
        for (const char* speeds : {"center=0,1 span=0.5,0.5", "center=0,-8.5 span=0.5,20"}) {
            const Plan plan = make_plan(typed_recipe(system, fmt::format("measure=state size=10 t-max=10 {}", speeds)));
            const Field field = render_field(plan, *open_cpu_engine());
            for (int row = 0; row < 10; ++row)
                EXPECT_NEAR(field.value(field.index(7, row), 1), -std::fabs(setup_at(plan, {7, row})[1]), 0.02)
                    << force << speeds;
        }
    }
}

TEST(TypedMaps, ResolveAPulseWithLongTailsAndAnEventThatOscillates) {
    const std::string system = "variables = ['x', 'y']\nequations = { x = '1', y = '1e-3/((x - 37)^2 + 1e-6)' }";
    const Field past = typed_field(system, "measure=state size=4 span=1,1 t-max=100");
    for (int col = 0; col < 4; ++col) EXPECT_NEAR(past.value(col, 1), 0.375 + std::numbers::pi, 0.02);

    const std::string dull = "variables = ['x', 'y']\nequations = { x = '1', y = '0' }\nevents.hit = 'sin(20*x) - 0.9'";
    EXPECT_NEAR(typed_field(dull, "size=1 span=1,1 t-max=100").value(0), std::asin(0.9) / 20, 5e-4);
}

TEST(TypedMaps, SeeANarrowBarrierAndAPulseOutOfRest) {
    const std::string barrier =
        "variables = ['x', 'v']\nlagrangian = 'v^2/2 - exp(-100*x^2)'\nevents.through = 'x - 5'";
    EXPECT_EQ(typed_field(barrier, "size=1 center=-100,1 span=1,0.1 t-max=200").status(0), Status::not_by_t_max);
    EXPECT_LT(plan_trace(typed_recipe(barrier, "x=-100 v=1 t-max=1000")).trajectory()->at(1000).variables[0], -800);

    const std::string kicked = pendulum_with("-a + exp(-((t - 5.123)/0.01)^2)/(0.01*sqrt(pi))");
    EXPECT_NEAR(plan_trace(typed_recipe(kicked, "t-max=100")).trajectory()->at(100).variables[0], std::sin(94.877),
                1e-4);
    EXPECT_NEAR(typed_field(kicked, "measure=state size=1 span=1e-3,1e-3 t-max=100").value(0), std::sin(94.877), 0.02);
    EXPECT_LT(plan_trace(typed_recipe(pendulum_with("-100*a"), "measure=lyapunov t-max=100")).outcome()->values[0],
              0.03);
}

TEST(TypedMaps, TakeTheirSizesFromTheMotionsThatStayBounded) {
    const std::string chua =
        "variables = ['x', 'y', 'z']\nequations = { x = '15.6*(y - 2*x/7 + 3*(abs(x + 1) - abs(x - 1))/14)', y = 'x - "
        "y + z', z = '-28*y' }";
    const Plan plan = make_plan(typed_recipe(chua, "measure=state size=8 span=6,4 t-max=100 dt=0.05"));
    EXPECT_THAT(std::span(plan.settings.motion.sizes).first(3), ::testing::Each(::testing::Lt(10)));
}

TEST(TypedMaps, TheNoiseOfATangentsJumpsIsNotTakenForChaos) {
    const std::string impacts =
        "variables = ['x', 'v']\nequations = { x = 'v', v = 'cos(t) - x - v/10 - 1000*max(x - 1, 0)' }";
    const std::string window = "measure=lyapunov size=8 span=1,1 t-max=20";
    const Field field = typed_field(impacts, window), truth = typed_field(impacts, window + " dt=2e-5 precision=f64");
    EXPECT_THAT(values_of(field), ::testing::Pointwise(::testing::DoubleNear(0.01), values_of(truth)));
}

TEST(TypedMaps, ACollisionIsNoEscape) {
    const std::string falling = "variables = ['r', 'v']\nlagrangian = 'v^2/2 + 1/r'";
    const Plan plan = make_plan(typed_recipe(falling, "measure=state size=4 center=1,0 span=1,1 t-max=5 dt=0.01"));
    const std::vector setups{setup_at(plan, {0, 0}), setup_at(plan, {3, 3})};
    for (const SurveyedMotion& motion : survey_motions(plan.job, setups)) EXPECT_EQ(motion.ending, Ending::stops);
}

TEST(TypedMaps, TakeF64WhereAFloatCannotHoldTheUnits) {
    const std::string year =
        "variables = ['x', 'y', 'u', 'v']\nparameters = { GM = 1.327e20, m = 5.972e24 }\n"
        "lagrangian = 'm*(u^2 + v^2)/2 + GM*m/sqrt(x^2 + y^2)'\nevents.half = '-y'";
    for (const char* settings : {"measure=energy-error", "measure=event dt=1e4"}) {
        const Field field =
            typed_field(year, fmt::format("axes=x,v center=1.5e11,3e4 span=1e10,1e3 size=4 t-max=3e7 {}", settings));
        EXPECT_EQ(std::ranges::count(field.statuses(), Status::ok), 16) << settings;
    }
}

TEST(TypedMaps, TellAnEscapeFromAStiffSystemAndFromNoStart) {
    const std::string runaway = "variables = ['x']\nparameters = { k = 1 }\nequations = { x = 'sqrt(k)*x^2' }";
    const Field field = typed_field(runaway, "measure=state size=2 center=0,0 span=4,4 t-max=3");
    EXPECT_NEAR(field.value(0), -0.25, 0.01);
    EXPECT_EQ(field.status(1), Status::escapes);
    EXPECT_EQ(field.status(2), Status::cannot_exist);

    // One corner spirals outwards, and gets stiffer as it does.
    const Plan spiral = plan_of("model=rossler size=8 center=10,0.2 span=16,0.28 t-max=300");
    EXPECT_TRUE(spiral.job.settings.can_escape);
    EXPECT_GT(spiral.job.schedule.dt, 0.002);

    // It turns stiff only late, and more so in one corner.
    const std::string stiff = "variables = ['x']\nparameters = { k = 1 }\nequations = { x = '-k*t^6*(x - cos(t))' }";
    const Field settled = typed_field(stiff, "measure=state size=8 axes=x,k:log center=0,2 span=4,1.5 t-max=3");
    for (const double x : values_of(settled)) EXPECT_NEAR(x, std::cos(3), 0.01);
    EXPECT_THAT(refusal([] { plan_of("model=robertson t-max=1e6"); }), HasSubstr("too stiff"));
}

TEST(TypedMaps, ATraceHoldsAStiffSystemAndItsSmallVariable) {
    const Coordinates end = pose_at("model=robertson t-max=40", 40).variables;
    EXPECT_NEAR(end[0], 0.7158270687, 1e-9);
    EXPECT_NEAR(end[1], 9.185534764e-6, 1e-14);
    EXPECT_NEAR(pose_at("model=robertson t-max=1e11", 1e11).variables[0] / 2.083340149701255e-8, 1, 1e-4);
    EXPECT_NEAR(pose_at("model=decay t-max=100", 100).variables[0] / std::exp(-100), 1, 1e-6);

    // Dry friction takes 0.4 off each swing, and holds it within 0.2.
    const auto sticking = plan_trace(typed_recipe(pendulum_with("-a - 0.2*sign(w)"), "a=0.9rad t-max=10")).trajectory();
    EXPECT_NEAR(sticking->at(10).variables[0], 0.1, 1e-5);
}

}  // namespace
}  // namespace pendula::testing
