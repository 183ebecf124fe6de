// The accuracy of the functions in formulas, which docs/systems.md states.
#include <gtest/gtest.h>

#include <cmath>

#include "host/system/expansion.hpp"
#include "kernels/graph/derivative.hpp"
#include "kernels/graph/interpreter.hpp"
#include "kernels/typed/evaluator.hpp"
#include "tests/support/formulas.hpp"

namespace pendula::testing {
namespace {

struct Accuracy {
    const char* formula;
    long double (*truth)(long double x, long double y);
    double least, most;  // of |x|, drawn on a log scale
    bool has_sign;
    double ulps;
};

// clang-format off
#define TRUTH(expression) [](long double x, [[maybe_unused]] long double y) -> long double { return expression; }
const std::array accuracies{
    Accuracy{"sin(x)", TRUTH(std::sin(x)), 1e-6, 1e5, true, 2},
    Accuracy{"cos(x)", TRUTH(std::cos(x)), 1e-6, 1e5, true, 2},
    Accuracy{"tan(x)", TRUTH(std::tan(x)), 1e-6, 1e5, true, 4},
    Accuracy{"cot(x)", TRUTH(1 / std::tan(x)), 1e-6, 1e5, true, 4},
    Accuracy{"asin(x)", TRUTH(std::asin(x)), 1e-6, 1, true, 4},
    Accuracy{"acos(x)", TRUTH(std::acos(x)), 1e-6, 1, true, 4},
    Accuracy{"atan(x)", TRUTH(std::atan(x)), 1e-6, 1e6, true, 3},
    Accuracy{"atan2(x, y)", TRUTH(std::atan2(x, y)), 1e-6, 1e6, true, 3},
    Accuracy{"exp(x)", TRUTH(std::exp(x)), 1e-6, 87, true, 1},
    Accuracy{"log(x)", TRUTH(std::log(x)), 1e-44, 1e38, false, 3},
    Accuracy{"log(x)", TRUTH(std::log(x)), 0.5, 2, false, 3},
    Accuracy{"sqrt(x)", TRUTH(std::sqrt(x)), 1e-44, 1e38, false, 0.501},
    Accuracy{"sinh(x)", TRUTH(std::sinh(x)), 1e-6, 88, true, 3},
    Accuracy{"cosh(x)", TRUTH(std::cosh(x)), 1e-6, 88, true, 2},
    Accuracy{"tanh(x)", TRUTH(std::tanh(x)), 1e-6, 100, true, 3},
    Accuracy{"x^-1.5", TRUTH(std::pow(x, -1.5L)), 1e-6, 1e6, false, 3},
    Accuracy{"x^y", TRUTH(std::pow(x, y)), 0.1, 10, false, 15},  // |y ln x| is under 7
};
#undef TRUTH
// clang-format on

template <class Real>
double largest_error(const Accuracy& accuracy) {
    const Program program(tape_of(accuracy.formula), sizeof(Real) == 4 ? Precision::f32 : Precision::f64);
    Interpreter<Real> interpreter(program);
    Dice dice(3);
    double largest = 0;
    for (int draw = 0; draw < 20000; ++draw) {
        const double size = std::exp(dice.between(std::log(accuracy.least), std::log(accuracy.most)));
        const std::array inputs{Real(accuracy.has_sign && draw % 2 == 0 ? -size : size), Real(dice.between(-3, 3))};
        std::array<Real, 2> outputs{};
        interpreter(inputs.data(), nullptr, outputs.data());
        const long double truth = accuracy.truth(inputs[0], inputs[1]);
        const auto error =
            static_cast<double>(std::fabs(outputs[0] - truth) /
                                std::ldexp(1.0L, std::ilogb(truth) + 1 - std::numeric_limits<Real>::digits));
        if (truth != 0 && !(error <= largest)) largest = std::isnan(error) ? infinity : error;
    }
    return largest;
}

TEST(Functions, AreAsAccurateAsStated) {
    for (const Accuracy& each : accuracies) {
        EXPECT_LE(largest_error<float>(each), each.ulps) << each.formula << " in f32";
        EXPECT_LE(largest_error<double>(each), each.ulps) << each.formula << " in f64";
    }
}

double value_of_formula(std::string_view formula, double x, double y = 0) {
    return Evaluator(tape_of(formula), {})({x, y}, 0)[0];
}

TEST(Functions, HaveTheUsualValuesAtTheEdges) {
    EXPECT_EQ(value_of_formula("exp(x)", 710), infinity);
    EXPECT_EQ(value_of_formula("exp(x)", -infinity), 0);
    EXPECT_EQ(value_of_formula("exp(x)", -745), std::numeric_limits<double>::denorm_min());
    EXPECT_EQ(value_of_formula("log(x)", 0), -infinity);
    EXPECT_EQ(value_of_formula("log(x)", infinity), infinity);
    EXPECT_EQ(value_of_formula("tanh(x)", -1e300), -1);
    EXPECT_EQ(value_of_formula("sign(x)", 0), 0);
    EXPECT_EQ(value_of_formula("atan2(x, y)", 0, 0), 0);
    EXPECT_EQ(value_of_formula("x^y", 0, 0), 1);
    EXPECT_EQ(value_of_formula("x^y", 0, 1.3), 0);
    EXPECT_DOUBLE_EQ(value_of_formula("x^y", -2, 3), -8);
    EXPECT_DOUBLE_EQ(value_of_formula("x^y", -2, -2), 0.25);
    for (const char* undefined :
         {"log(x)", "sqrt(x)", "asin(x)", "x^0.3", "exp(log(x))", "atan(log(x))", "tanh(log(x))", "sin(log(x))"})
        EXPECT_TRUE(std::isnan(value_of_formula(undefined, -2))) << undefined;
}

TEST(Formulas, FollowTheUsualPrecedenceHoweverTheyAreTyped) {
    for (const auto& [formula, value] :
         std::initializer_list<std::pair<const char*, double>>{{"-x^2", -9},
                                                               {"2^-1", 0.5},
                                                               {"2^x^2", 512},
                                                               {"2**x**2", 512},
                                                               {"8/4/2", 1},
                                                               {"x - y - 1", 0},
                                                               {"-x²", -9},
                                                               {"x⁻¹*6", 2},
                                                               {"−x × y", -6},
                                                               {"x · y ÷ 4", 1.5},
                                                               {"\\tx\\n+ y", 5},
                                                               {"ln(exp(y))", 2},
                                                               {"√(x + 1)", 2},
                                                               {"½*y", 1},
                                                               {"cos(π)", -1},
                                                               {".5e1 + 1.", 6},
                                                               {"x*-y", -6},
                                                               {"min(x, y) + max(x, y)*10", 32},
                                                               {"(x + y)^2 - x^2 - y^2", 12}})
        EXPECT_NEAR(value_of_formula(formula, 3, 2), value, 1e-12) << formula;
}

// The derivatives that tangents and Lagrangians rest on, against differences.
TEST(Formulas, HaveTheRightDerivativesAndSurviveExpansion) {
    Dice dice(8);
    int compared = 0;
    for (int round = 0; round < 150; ++round) {
        const std::string text = random_formula(dice, 3);
        const Graph graph;
        const Term formula = tape_of(text).terms()[0];
        Evaluator at(Tape({formula, expanded({formula})[0], derivatives({formula}, variable_term(0))[0]}), {});
        const double x = dice.between(-1, 1), y = dice.between(-1, 1), h = 1e-6;
        const double before = at({x - h, y}, 0)[0], after = at({x + h, y}, 0)[0];
        const std::span<const double> values = at({x, y}, 0);
        if (!(std::fabs(values[2]) + std::fabs(values[0]) < 1e3)) continue;
        ++compared;
        EXPECT_NEAR(values[1], values[0], 1e-8) << text;
        EXPECT_NEAR(values[2], (after - before) / (2 * h), 1e-4) << text;
    }
    EXPECT_GT(compared, 120);
}

}  // namespace
}  // namespace pendula::testing
