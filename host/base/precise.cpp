#include "host/base/precise.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <cmath>
#include <numbers>
#include <utility>

namespace pendula {
namespace {

namespace mp = boost::multiprecision;
using Float = mp::number<mp::cpp_bin_float<60>, mp::et_off>;

const Float& exact_pi() {
    static const Float value = boost::math::constants::pi<Float>();
    return value;
}

// cos x and sin x for |x| ≤ π/4 by their Taylor series, since maths libraries differ in the last bit.
std::pair<double, double> small_direction(double x) {
    const double x2 = x * x;
    double cosine = 1;
    double sine = 1;
    for (int n = 20; n > 2; n -= 2) {
        cosine = 1 - cosine * x2 / (n * (n - 1));
        sine = 1 - sine * x2 / (n * (n + 1));
    }
    return {1 - cosine * x2 / 2, x - x * (sine * x2 / 6)};
}

// Of so many quarter turns and x radians more.
CosineAndSine direction_of(long long quarter_turns, double x) {
    auto [cosine, sine] = small_direction(x);
    if (std::fabs(x) == std::numbers::pi / 4) sine = std::copysign(cosine, x);

    switch (quarter_turns & 3) {
        case 0:
            return {cosine, sine};
        case 1:
            return {-sine, cosine};
        case 2:
            return {-cosine, -sine};
        default:
            return {sine, -cosine};
    }
}

}  // namespace

// Each constant is a double, and what that leaves out.
CosineAndSine direction_of_degrees(double degrees) {
    constexpr double per_degree = 0x1.1df46a2529d39p-6, per_degree_rest = 0x1.5c1d8becdd291p-62;
    const double quarter_turns = std::round(degrees / 90);
    const double rest = degrees - 90 * quarter_turns;
    return direction_of(static_cast<long long>(quarter_turns), std::fma(rest, per_degree, rest * per_degree_rest));
}

CosineAndSine direction_of_radians(double radians) {
    constexpr double quarter = 0x1.921fb54442d18p+0, quarter_rest = 0x1.1a62633145c07p-54;
    const double quarter_turns = std::round(radians / quarter);
    return direction_of(static_cast<long long>(quarter_turns),
                        std::fma(-quarter_turns, quarter, radians) - quarter_turns * quarter_rest);
}

struct Precise::Value {
    Float number;
};

Precise::Precise(const Value& value) : value_(std::make_shared<const Value>(value)) {}
Precise::Precise(double value) : Precise(Value{value}) {}
Precise::Precise(const std::string& decimal) : Precise(Value{Float(decimal)}) {}

Precise Precise::pi() {
    return Precise(Value{exact_pi()});
}

double Precise::to_double() const {
    return value_->number.convert_to<double>();
}

std::string Precise::text(int significant_digits) const {
    return value_->number.is_zero() ? "0" : value_->number.str(significant_digits);
}

Precise Precise::rounded() const {
    return Precise(Value{round(value_->number)});
}

Precise Precise::power_of_ten() const {
    static const Float ln_ten = log(Float(10));
    return Precise(Value{exp(value_->number * ln_ten)});
}

Precise Precise::log10() const {
    return Precise(Value{mp::log10(value_->number)});
}

CosineAndSine Precise::direction() const {
    static const Float radians_per_degree = exact_pi() / 180;
    long long quarter_turns = std::llround(to_double() / 90);
    Float rest = value_->number - quarter_turns * 90;
    if (abs(rest) > 45) {  // the double was on the other side of a diagonal
        quarter_turns += rest.sign();
        rest -= rest.sign() * 90;
    }

    // A pitch such as 360°/33 is not exact even in 60 digits; that must not tip an upright arm or break a tie.
    const auto x = (rest * radians_per_degree).convert_to<double>();
    return direction_of(quarter_turns, std::fabs(x) < 1e-44 ? 0 : x);
}

Precise Precise::sine() const {
    return Precise(Value{sin(wrapped().value_->number * exact_pi() / 180)});
}

Precise Precise::wrapped() const {
    if (abs(value_->number) <= 180) return *this;
    return *this - (*this / 360).rounded() * 360;
}

Precise operator+(const Precise& a, const Precise& b) {
    return Precise(Precise::Value{a.value_->number + b.value_->number});
}

Precise operator-(const Precise& a, const Precise& b) {
    return Precise(Precise::Value{a.value_->number - b.value_->number});
}

Precise operator*(const Precise& a, const Precise& b) {
    return Precise(Precise::Value{a.value_->number * b.value_->number});
}

Precise operator/(const Precise& a, const Precise& b) {
    return Precise(Precise::Value{a.value_->number / b.value_->number});
}

}  // namespace pendula
